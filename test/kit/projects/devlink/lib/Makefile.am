include $(top_srcdir)/m4/everyarch.am
AM_NVCCFLAGS = -rdc=true

noinst_LTLIBRARIES = libpart.la libcaller.la
libpart_la_SOURCES = part.cu
libpart_la_LIBADD = $(CUDA_LIBS)
libcaller_la_SOURCES = caller.cu

noinst_LIBRARIES = libarchive.a
libarchive_a_SOURCES = archive.cu
