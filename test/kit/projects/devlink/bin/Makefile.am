include $(top_srcdir)/m4/everyarch.am

lib_LTLIBRARIES = libwhole.la
libwhole_la_SOURCES = whole.cu
libwhole_la_LDFLAGS = -Wl,--no-undefined
libwhole_la_LIBADD = ../lib/libpart.la
whole.lo: AM_NVCCFLAGS += -dc

bin_PROGRAMS = siblings archives
siblings_SOURCES = main.c
siblings_LDADD = ../lib/libcaller.la ../lib/libpart.la
archives_SOURCES = archives.cu
archives_NVCCFLAGS = -rdc=true
archives_LDADD = ../lib/libarchive.a -L.. -lvendor $(CUDA_LIBS)
