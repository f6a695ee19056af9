kit_tests = \
  test/kit/errors.sh \
  test/kit/images.sh \
  test/kit/library.sh \
  test/kit/without-cuda.sh
kit_tests_to_run = $(kit_tests)
TESTS += $(kit_tests_to_run)
EXTRA_DIST += $(kit_tests) test/kit/lib.sh test/kit/projects
