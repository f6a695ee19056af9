ACLOCAL_AMFLAGS = -I m4
include $(top_srcdir)/m4/everyarch.am

AM_NVCCFLAGS = -DAM
LDADD = $(CUDA_LIBS)

# Only C, but it follows the configuration too.
bin_PROGRAMS = plain
plain_SOURCES = plain.c

if HAVE_NVCC
lib_LTLIBRARIES = libk-@API@.la
libk_@API@_la_SOURCES = sub/all.cu sub/hopper.cu
nodist_libk_@API@_la_SOURCES = generated.cu
libk_@API@_la_NVCCFLAGS = -DOWN
libk_@API@_la_LIBADD = sub/unlisted.lo $(CUDA_LIBS)

bin_PROGRAMS += dual-$(API)
dual___API__SOURCES = dual.cpp dual-c.c
dual___API__CPPFLAGS = -DOWN
dual___API__NVCCFLAGS = $(LANGUAGE)

bin_PROGRAMS += one
one_SOURCES = one.cpp

noinst_DATA = sub/all.ptx embedded.bin
endif

LANGUAGE = -x cu
CLEANFILES = generated.cu embedded.bin

sub/hopper.lo: CUDA_GENCODE = $(HOPPER_GENCODE)
sub/hopper.lo: AM_NVCCFLAGS += $(HOPPER_FLAGS)
one.o: AM_NVCCFLAGS += -x cu

generated.cu: sub/all.cu
	$(AM_V_GEN)cp $(srcdir)/sub/all.cu $@
embedded.bin: sub/hopper.fatbin
	$(AM_V_GEN)cp sub/hopper.fatbin $@
