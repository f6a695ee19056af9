bin_PROGRAMS += everyarch-bench
everyarch_bench_SOURCES = \
  test/bench/cases.cpp \
  test/bench/cases.hpp \
  test/bench/host_peers.cpp \
  test/bench/main.cpp \
  test/bench/measure.cpp \
  test/bench/measure.hpp \
  test/bench/peers.hpp \
  test/bench/work.hpp
if HAVE_NVCC
everyarch_bench_SOURCES += \
  test/bench/cuda_peers.cpp \
  test/bench/peer_kernels.cu \
  test/bench/peer_kernels.hpp
endif
everyarch_bench_LDADD = test/support/libsupport.la libeveryarch.la $(CUDA_LIBS)
EXTRA_DIST += test/bench/build-cost
