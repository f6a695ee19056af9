if HAVE_NVCC
libeveryarch_la_SOURCES += \
  cuda/context.cpp \
  cuda/context.hpp \
  cuda/copy.cu \
  cuda/driver.cpp \
  cuda/driver.hpp \
  cuda/kernels.hpp \
  cuda/load.cpp \
  cuda/load.hpp \
  cuda/queue.cpp \
  cuda/reduce.cu \
  cuda/span.hpp \
  cuda/tuning.hpp \
  cuda/vectors.cuh
endif
