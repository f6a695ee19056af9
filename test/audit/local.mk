audit_tests = \
  test/audit/advice.sh \
  test/audit/check.sh \
  test/audit/coverage.sh \
  test/audit/damage.sh \
  test/audit/diff.sh \
  test/audit/fit.sh \
  test/audit/gate.sh \
  test/audit/gpu.sh \
  test/audit/info.sh \
  test/audit/limits.sh \
  test/audit/packages.sh \
  test/audit/toolkit.sh
TESTS += $(audit_tests)
EXTRA_DIST += $(audit_tests) test/audit/fatbin.py test/audit/lib.sh

include test/fuzz/local.mk
