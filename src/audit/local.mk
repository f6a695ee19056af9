audit_reading = \
  src/audit/alternatives.cpp \
  src/audit/alternatives.hpp \
  src/audit/contents.cpp \
  src/audit/contents.hpp \
  src/audit/image.cpp \
  src/audit/image.hpp \
  src/audit/limits.cpp \
  src/audit/limits.hpp \
  src/audit/module.cpp \
  src/audit/module.hpp \
  src/audit/words.cpp \
  src/audit/words.hpp \
  src/audit/bytes/disk.cpp \
  src/audit/bytes/disk.hpp \
  src/audit/bytes/endian.hpp \
  src/audit/bytes/signatures.cpp \
  src/audit/bytes/signatures.hpp \
  src/audit/bytes/stream.cpp \
  src/audit/bytes/stream.hpp \
  src/audit/unpack/archive.cpp \
  src/audit/unpack/archive.hpp \
  src/audit/unpack/directory.cpp \
  src/audit/unpack/directory.hpp \
  src/audit/unpack/frames.cpp \
  src/audit/unpack/frames.hpp \
  src/audit/unpack/glob.cpp \
  src/audit/unpack/glob.hpp \
  src/audit/unpack/gzip.cpp \
  src/audit/unpack/gzip.hpp \
  src/audit/unpack/layers.cpp \
  src/audit/unpack/layers.hpp \
  src/audit/unpack/links.cpp \
  src/audit/unpack/links.hpp \
  src/audit/unpack/names.cpp \
  src/audit/unpack/names.hpp \
  src/audit/unpack/packing.cpp \
  src/audit/unpack/packing.hpp \
  src/audit/unpack/reader.cpp \
  src/audit/unpack/reader.hpp \
  src/audit/unpack/replacements.cpp \
  src/audit/unpack/replacements.hpp \
  src/audit/unpack/script.cpp \
  src/audit/unpack/script.hpp \
  src/audit/unpack/selection.cpp \
  src/audit/unpack/selection.hpp \
  src/audit/unpack/thin.cpp \
  src/audit/unpack/thin.hpp \
  src/audit/unpack/unpacker.cpp \
  src/audit/unpack/unpacker.hpp \
  src/audit/unpack/zstd_data.cpp \
  src/audit/unpack/zstd_data.hpp \
  src/audit/binary/binary.cpp \
  src/audit/binary/binary.hpp \
  src/audit/binary/cubin.cpp \
  src/audit/binary/cubin.hpp \
  src/audit/binary/cubin_definitions.cpp \
  src/audit/binary/definitions.hpp \
  src/audit/binary/elf.cpp \
  src/audit/binary/elf.hpp \
  src/audit/binary/entries.cpp \
  src/audit/binary/entries.hpp \
  src/audit/binary/loose_ptx.cpp \
  src/audit/binary/loose_ptx.hpp \
  src/audit/binary/soundness.cpp \
  src/audit/binary/soundness.hpp \
  src/audit/binary/windows.cpp \
  src/audit/binary/windows.hpp \
  src/audit/binary/fatbin.cpp \
  src/audit/binary/fatbin.hpp \
  src/audit/binary/module_builder.cpp \
  src/audit/binary/module_builder.hpp \
  src/audit/binary/payload.cpp \
  src/audit/binary/payload.hpp \
  src/audit/binary/ptx_definitions.cpp \
  src/audit/binary/sources.cpp \
  src/audit/binary/sources.hpp
# The reader of manifests is in this list because it need not be fast either.
audit_judging = \
  src/audit/gate/baseline.cpp \
  src/audit/gate/baseline.hpp \
  src/audit/gate/baseline_file.cpp \
  src/audit/gate/baseline_file.hpp \
  src/audit/gate/gpu_check.cpp \
  src/audit/gate/gpu_check.hpp \
  src/audit/gate/ledger.cpp \
  src/audit/gate/ledger.hpp \
  src/audit/gate/named_driver.cpp \
  src/audit/gate/named_driver.hpp \
  src/audit/gate/service.cpp \
  src/audit/gate/service.hpp \
  src/audit/judge/advice.cpp \
  src/audit/judge/advice.hpp \
  src/audit/judge/catalogue.cpp \
  src/audit/judge/catalogue.hpp \
  src/audit/judge/check.cpp \
  src/audit/judge/check.hpp \
  src/audit/judge/choices.cpp \
  src/audit/judge/choices.hpp \
  src/audit/judge/costs.cpp \
  src/audit/judge/costs.hpp \
  src/audit/judge/coverage.cpp \
  src/audit/judge/coverage.hpp \
  src/audit/judge/demangler.cpp \
  src/audit/judge/demangler.hpp \
  src/audit/judge/diff.cpp \
  src/audit/judge/diff.hpp \
  src/audit/judge/driver.cpp \
  src/audit/judge/driver.hpp \
  src/audit/judge/duplicates.cpp \
  src/audit/judge/duplicates.hpp \
  src/audit/judge/fit.cpp \
  src/audit/judge/fit.hpp \
  src/audit/judge/gaps.cpp \
  src/audit/judge/gaps.hpp \
  src/audit/judge/gpu_names.cpp \
  src/audit/judge/gpu_names.hpp \
  src/audit/judge/lists.cpp \
  src/audit/judge/lists.hpp \
  src/audit/judge/needs.cpp \
  src/audit/judge/needs.hpp \
  src/audit/judge/pairing.cpp \
  src/audit/judge/pairing.hpp \
  src/audit/judge/stable_names.cpp \
  src/audit/judge/stable_names.hpp \
  src/audit/judge/succession.cpp \
  src/audit/judge/succession.hpp \
  src/audit/judge/symbol_names.cpp \
  src/audit/judge/symbol_names.hpp \
  src/audit/judge/units.cpp \
  src/audit/judge/units.hpp \
  src/audit/judge/weights.cpp \
  src/audit/judge/weights.hpp \
  src/audit/unpack/manifest.cpp \
  src/audit/unpack/manifest.hpp
audit_reports = \
  src/cli/baselines.cpp \
  src/cli/baselines.hpp \
  src/cli/command.hpp \
  src/cli/commands/check.cpp \
  src/cli/commands/diff.cpp \
  src/cli/commands/fit.cpp \
  src/cli/commands/info.cpp \
  src/cli/commands/inspect.cpp \
  src/cli/commands/kernels.cpp \
  src/cli/files.cpp \
  src/cli/files.hpp \
  src/cli/findings.cpp \
  src/cli/findings.hpp \
  src/cli/inputs.cpp \
  src/cli/inputs.hpp \
  src/cli/json.cpp \
  src/cli/json.hpp \
  src/cli/machine.cpp \
  src/cli/machine.hpp \
  src/cli/main.cpp \
  src/cli/progress.cpp \
  src/cli/progress.hpp \
  src/cli/requirements.cpp \
  src/cli/requirements.hpp \
  src/cli/summary.cpp \
  src/cli/summary.hpp \
  src/cli/terminal.cpp \
  src/cli/terminal.hpp \
  src/cli/verdicts.cpp \
  src/cli/verdicts.hpp
EXTRA_DIST += $(audit_reading) $(audit_judging) $(audit_reports)

src/joined/reading.cpp: src/audit/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) $(audit_reading) >$@.tmp && mv $@.tmp $@
src/joined/judging.cpp: src/audit/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) --small $(audit_judging) >$@.tmp && mv $@.tmp $@
src/joined/reports.cpp: src/audit/local.mk src/join-sources
	$(AM_V_GEN)$(join_sources) --small $(audit_reports) >$@.tmp && mv $@.tmp $@
CLEANFILES += src/joined/reading.cpp src/joined/judging.cpp src/joined/reports.cpp

if HAVE_AUDITOR
noinst_LTLIBRARIES += src/libaudit.la
nodist_src_libaudit_la_SOURCES = src/joined/reading.cpp src/joined/judging.cpp src/audit/tables.cpp
src_libaudit_la_CPPFLAGS = -I$(top_srcdir)/src $(AUDITOR_CFLAGS)
# Only programs link it, so one compilation is enough.
src_libaudit_la_LIBTOOLFLAGS = --tag=disable-shared
src_libaudit_la_LIBADD = $(AUDITOR_LIBS)

bin_PROGRAMS += everyarch
everyarch_SOURCES = src/cli/arguments.cpp src/cli/arguments.hpp src/cli/library.cpp src/cli/library.hpp
nodist_everyarch_SOURCES = src/joined/reports.cpp
everyarch_CPPFLAGS = -I$(top_srcdir)/src $(AUDITOR_CFLAGS)
everyarch_LDADD = src/libaudit.la
if STATIC_ONLY
everyarch_CPPFLAGS += -DEVERYARCH_STATIC_ONLY
everyarch_LDADD += libeveryarch.la
endif
library_finder = src/cli/everyarch-library.$(OBJEXT)
$(library_finder): src/cli/directories.h
endif

# The .pc file is rewritten with each configure, so a new prefix makes this again.
src/cli/directories.h: src/everyarch.pc
	$(AM_V_GEN)$(MKDIR_P) src/cli && printf '#define EVERYARCH_%s "%s"\n' BINDIR '$(bindir)' LIBDIR '$(libdir)' >$@.tmp && mv $@.tmp $@
CLEANFILES += src/cli/directories.h

src/audit/tables.cpp: src/audit/judge/embed-tables m4/everyarch/gpus.tsv m4/everyarch/drivers.tsv
	$(AM_V_GEN)$(MKDIR_P) src/audit && $(SHELL) $(srcdir)/src/audit/judge/embed-tables $(srcdir)/m4 >$@.tmp && mv $@.tmp $@
EXTRA_DIST += src/audit/judge/embed-tables
CLEANFILES += src/audit/tables.cpp
