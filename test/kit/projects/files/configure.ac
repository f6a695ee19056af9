AC_INIT([files], [1])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AM_SILENT_RULES([yes])
AM_PROG_AR
LT_INIT([disable-static])
EVERYARCH_CUDA([], [default=sm_80,sm_90])
EVERYARCH_GENCODE_SUBSET([HOPPER], [sm_90])
AC_SUBST([API], [1.4-b])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
