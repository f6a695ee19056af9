ACLOCAL_AMFLAGS = -I m4
include $(top_srcdir)/m4/everyarch.am

lib_LTLIBRARIES = libanswer.la
libanswer_la_SOURCES = src/host.c src/answer.h
libanswer_la_LIBADD = $(CUDA_LIBS)
if HAVE_NVCC
libanswer_la_SOURCES += src/kernel.cu src/device_only.cuh
endif

bin_PROGRAMS = shared static
shared_SOURCES = src/main.c
shared_LDADD = libanswer.la
static_SOURCES = src/main.c
static_LDADD = libanswer.la
static_LDFLAGS = -static
TESTS = shared static
