ACLOCAL_AMFLAGS = -I m4
include $(top_srcdir)/m4/everyarch.am

bin_PROGRAMS = saxpy
saxpy_SOURCES = saxpy.cu
saxpy_LDADD = $(CUDA_LIBS)
