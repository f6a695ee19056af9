if HAVE_NVCC
src_libcode_la_SOURCES += \
  cuda/batches.cpp \
  cuda/batches.hpp \
  cuda/context.cpp \
  cuda/context.hpp \
  cuda/copies.cpp \
  cuda/copies.hpp \
  cuda/copy.cu \
  cuda/divisor.hpp \
  cuda/driver.cpp \
  cuda/driver.hpp \
  cuda/kernels.hpp \
  cuda/launcher.cpp \
  cuda/launcher.hpp \
  cuda/load.cpp \
  cuda/load.hpp \
  cuda/overlap.cuh \
  cuda/owned.cpp \
  cuda/owned.hpp \
  cuda/packed.cuh \
  cuda/pieces.cuh \
  cuda/queue.cpp \
  cuda/reduce.cu \
  cuda/reducers.cpp \
  cuda/reducers.hpp \
  cuda/ring.cpp \
  cuda/ring.hpp \
  cuda/scalar.cu \
  cuda/span.hpp \
  cuda/tiles.cpp \
  cuda/tiles.hpp \
  cuda/tuning.hpp \
  cuda/vectors.cuh \
  cuda/workspace.cpp \
  cuda/workspace.hpp
endif
