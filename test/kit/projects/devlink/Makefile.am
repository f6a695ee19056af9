ACLOCAL_AMFLAGS = -I m4
SUBDIRS = lib bin .

# This makefile lacks the kit, and relies on the library's own device link.
bin_PROGRAMS = without-kit
without_kit_SOURCES = main.c
without_kit_LDADD = lib/libpart.la
