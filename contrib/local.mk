# Not in aclocal's own directory: the macros need the scripts beside them in the project.
kitdir = $(pkgdatadir)/m4
kit_DATA = \
  m4/everyarch.am \
  m4/everyarch.m4 \
  m4/everyarch.mk \
  m4/everyarch-configure.sh \
  m4/everyarch-coverage.awk \
  m4/everyarch-drivers.tsv \
  m4/everyarch-find.sh \
  m4/everyarch-gencode.awk \
  m4/everyarch-gpus.tsv \
  m4/everyarch-lang.m4 \
  m4/everyarch-plan.awk \
  m4/everyarch-plan.sh \
  m4/everyarch-probe.sh \
  m4/everyarch-spec.awk \
  m4/everyarch-summary.sh \
  m4/everyarch-toolkit.awk
kit_SCRIPTS = m4/everyarch-compile m4/everyarch-gencode m4/everyarch-nvcc
dist_pkgdata_SCRIPTS = contrib/everyarchize

# Links, because both commands find the kit from where they really are; relative, so that a prefix can move.
install-data-hook:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	ln -sfr '$(DESTDIR)$(kitdir)/everyarch-gencode' '$(DESTDIR)$(pkgdatadir)/everyarchize' '$(DESTDIR)$(bindir)'
uninstall-local:
	rm -f '$(DESTDIR)$(bindir)/everyarch-gencode' '$(DESTDIR)$(bindir)/everyarchize'

EXTRA_DIST += contrib/examples contrib/quickstart
