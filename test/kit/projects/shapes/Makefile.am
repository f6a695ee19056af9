ACLOCAL_AMFLAGS = -I config/m4
SUBDIRS = lib tools
