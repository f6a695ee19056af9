lib_LTLIBRARIES = libeveryarch.la
include_HEADERS = src/everyarch.h src/everyarch.hpp
pkgconfig_DATA = src/everyarch.pc
EXTRA_DIST += src/everyarch.abi src/everyarch.map

libeveryarch_la_SOURCES =
# Never built: it makes Automake link as C++.
nodist_EXTRA_libeveryarch_la_SOURCES = src/link-as.cpp
libeveryarch_la_LDFLAGS = -version-info 2:0:1 -no-undefined -Wl,--version-script=$(srcdir)/src/everyarch.map
libeveryarch_la_LIBADD = src/libcode.la $(CUDA_LIBS)
# Libtool records libdir when it links. The .pc file is rewritten with each configure, so a new prefix links again.
EXTRA_libeveryarch_la_DEPENDENCIES = src/everyarch.map src/everyarch.pc

join_sources = $(MKDIR_P) src/joined && $(SHELL) $(srcdir)/src/join-sources
EXTRA_DIST += src/join-sources

# Apart, so that Libtool compiles each file once for both libraries, and tests can reach what is not exported.
noinst_LTLIBRARIES = src/libcode.la
src_libcode_la_LIBTOOLFLAGS = --tag=disable-static
src_libcode_la_CPPFLAGS = -I$(top_srcdir)/src $(CUDA_CPPFLAGS)
src_libcode_la_CXXFLAGS = $(AM_CXXFLAGS) -fvisibility=hidden
src_libcode_la_SOURCES = \
  src/core/api.cpp \
  src/core/bits.hpp \
  src/core/boundary.hpp \
  src/core/buffer_checks.hpp \
  src/core/copy_checks.hpp \
  src/core/dimensions.hpp \
  src/core/failure.hpp \
  src/core/formats.hpp \
  src/core/indexed_checks.hpp \
  src/core/jobs.hpp \
  src/core/operators.hpp \
  src/core/overflow.hpp \
  src/core/queue.hpp \
  src/core/reduce_checks.hpp \
  src/core/reductions.hpp \
  src/core/scalar_result.hpp \
  src/core/sized_args.hpp \
  src/core/strided_overlap.hpp \
  src/core/totals.hpp \
  src/core/types.hpp \
  src/cpu/block.hpp \
  src/cpu/conversions.hpp \
  src/cpu/converted_block.hpp \
  src/cpu/elementwise.cpp \
  src/cpu/float_modes.hpp \
  src/cpu/indexed.cpp \
  src/cpu/indexed.hpp \
  src/cpu/lanes.hpp \
  src/cpu/long_average.hpp \
  src/cpu/loops.cpp \
  src/cpu/loops.hpp \
  src/cpu/mixed.cpp \
  src/cpu/mixed.hpp \
  src/cpu/moves.hpp \
  src/cpu/plane.hpp \
  src/cpu/queue.cpp \
  src/cpu/rescue.cpp \
  src/cpu/rescue.hpp \
  src/cpu/rows.cpp \
  src/cpu/scalar.cpp \
  src/cpu/strided.cpp \
  src/cpu/strided.hpp \
  src/cpu/substitutes.hpp \
  src/cpu/transpose.cpp \
  src/cpu/vectorise.hpp \
  src/cpu/vectors.hpp

argument_checks = \
  src/core/copy_checks.cpp \
  src/core/dimensions.cpp \
  src/core/indexed_checks.cpp \
  src/core/reduce_checks.cpp \
  src/core/strided_overlap.cpp
EXTRA_DIST += $(argument_checks)
src/joined/argument_checks.cpp: src/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) $(argument_checks) >$@.tmp && mv $@.tmp $@
CLEANFILES += src/joined/argument_checks.cpp
nodist_src_libcode_la_SOURCES = src/joined/argument_checks.cpp

# The last flag wins, and the user's come after ours. nvcc reads its variable after all others, and warns of a conflict.
$(src_libcode_la_OBJECTS): override CXXFLAGS += -ffp-contract=off
$(src_libcode_la_OBJECTS): override export NVCC_APPEND_FLAGS += $(EXACT_NVCCFLAGS)

if DEFAULT_CXXFLAGS
# The public types are described in full, for debuggers and for the test of the ABI.
public_functions = src/core/libcode_la-api.lo
$(public_functions): override CXXFLAGS += -g2
endif

# The record that test/project/abi.sh compares with. docs/internals.md says when to run this.
.PHONY: record-abi
record-abi: libeveryarch.la
	abidw --header-file $(srcdir)/src/everyarch.h --drop-private-types --exported-interfaces-only --drop-undefined-syms \
	  --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs --short-locs \
	  --type-id-style hash --out-file $(srcdir)/src/everyarch.abi .libs/libeveryarch.so
