include $(top_srcdir)/common.am

if HAVE_CUDA
noinst_LTLIBRARIES = libkernels.la
libkernels_la_SOURCES = caller.cu callee.cu
libkernels_la_CXXFLAGS = -std=c++11 -fno-rtti -fno-exceptions -Wall -Werror
caller.lo callee.lo: AM_NVCCFLAGS += -rdc=true
if HAVE_HOPPER
libkernels_la_SOURCES += hopper.cu
hopper.lo: CUDA_GENCODE = $(HOPPER_GENCODE)
endif
endif
