# This makefile lacks the kit, and links with the C compiler.
lib_LTLIBRARIES = libplugin.la
libplugin_la_SOURCES = plugin.c
libplugin_la_LDFLAGS = -Wl,--no-undefined
if HAVE_CUDA
libplugin_la_LIBADD = ../kernels/libkernels.la $(CUDA_LIBS) $(CUDA_DRIVER_LIBS)
endif

bin_PROGRAMS = show
show_SOURCES = show.c
if HAVE_CUDA
show_LDADD = ../kernels/libkernels.la $(CUDA_LIBS)
endif
