bin_PROGRAMS = from-c
from_c_SOURCES = from-c.c
from_c_LDADD = ../lib/libshapes.la
TESTS = from-c

if HAVE_NVCC
include $(top_srcdir)/config/m4/everyarch.am

noinst_LIBRARIES = libplain.a
libplain_a_SOURCES = plain.cu
# Must not be taken for the source of plain.o.
EXTRA_DIST = plain.c

check_PROGRAMS = only-cu
only_cu_SOURCES = only-cu.cu
only_cu_NVCCFLAGS = -dc
only_cu_LDADD = libplain.a $(CUDA_LIBS)
TESTS += only-cu
endif
