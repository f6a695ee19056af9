include $(top_srcdir)/common.am

# A rule of the project's own comes before the one that the shared fragment brings.
noinst_DATA = own.o
EXTRA_DIST = own.cu
CLEANFILES = own.o
%.o: %.cu
	echo own rule >$@
