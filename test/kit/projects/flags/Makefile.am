include $(top_srcdir)/m4/everyarch.am

AM_CPPFLAGS = -DFROM_CPP='"am"'
AM_CXXFLAGS = -DFROM_CXX='"am"'
AM_NVCCFLAGS = -DFROM_NVCC='"am"'
LDADD = $(CUDA_LIBS)

bin_PROGRAMS = common own
common_SOURCES = common.cu second.cu
own_SOURCES = own.cu
own_CPPFLAGS = -DFROM_CPP='"own"'
own_CXXFLAGS = -DFROM_CXX='"own"'
own_NVCCFLAGS = -DFROM_NVCC='"own"'
