ACLOCAL_AMFLAGS = -I m4
SUBDIRS = hip jit kernels plugin
