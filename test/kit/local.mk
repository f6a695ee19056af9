kit_tests = \
  test/kit/errors.sh \
  test/kit/images.sh \
  test/kit/library.sh \
  test/kit/without-cuda.sh
TESTS += $(kit_tests)
EXTRA_DIST += test/kit
