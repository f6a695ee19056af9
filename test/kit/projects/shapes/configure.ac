AC_INIT([shapes], [1])
AC_CONFIG_AUX_DIR([config])
AC_CONFIG_MACRO_DIR([config/m4])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AM_SILENT_RULES([yes])
AM_PROG_AR
LT_INIT
EVERYARCH_CUDA([], [default=80,90])
EVERYARCH_GENCODE_SUBSET([HOPPER], [sm_90])
AC_CONFIG_FILES([Makefile lib/Makefile tools/Makefile])
AC_OUTPUT
EVERYARCH_SUMMARY
