EXTRA_DIST += test/fuzz/reader.cpp test/fuzz/run
