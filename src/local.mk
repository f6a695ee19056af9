lib_LTLIBRARIES = libeveryarch.la
include_HEADERS = src/everyarch.h
pkgconfig_DATA = src/everyarch.pc
EXTRA_DIST += src/everyarch.map

libeveryarch_la_SOURCES = \
  src/core/api.cpp \
  src/core/bits.hpp \
  src/core/checks.cpp \
  src/core/checks.hpp \
  src/core/failure.hpp \
  src/core/formats.hpp \
  src/core/operators.hpp \
  src/core/queue.hpp \
  src/core/reductions.hpp \
  src/cpu/float_modes.hpp \
  src/cpu/queue.cpp \
  src/cpu/reduce.cpp \
  src/cpu/reduce.hpp
libeveryarch_la_CPPFLAGS = -I$(top_srcdir)/src $(CUDA_CPPFLAGS)
libeveryarch_la_CXXFLAGS = $(AM_CXXFLAGS) -fvisibility=hidden
libeveryarch_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,--version-script=$(srcdir)/src/everyarch.map
libeveryarch_la_LIBADD = $(CUDA_LIBS)
EXTRA_libeveryarch_la_DEPENDENCIES = src/everyarch.map
