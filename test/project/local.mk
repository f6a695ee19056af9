project_tests = \
  test/project/bench.sh \
  test/project/chart.sh \
  test/project/driver.sh \
  test/project/exactness.sh \
  test/project/exports.sh \
  test/project/images.sh \
  test/project/install.sh \
  test/project/no-image.sh \
  test/project/python.sh \
  test/project/quickstart.sh \
  test/project/skips.sh
TESTS += $(project_tests)
EXTRA_DIST += $(project_tests)
