AC_INIT([devlink], [1])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign])
AM_SILENT_RULES([yes])
AM_PROG_AR
LT_INIT
EVERYARCH_CUDA([], [required default=sm_80])
AC_CONFIG_FILES([Makefile lib/Makefile bin/Makefile])
AC_OUTPUT
