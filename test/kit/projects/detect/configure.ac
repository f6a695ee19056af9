AC_INIT([detect], [1])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign no-dependencies])
m4_include([call.m4])
AC_SUBST([FOUND], ["cuda=$everyarch_have_cuda nvcc=$everyarch_have_nvcc"])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
EVERYARCH_SUMMARY
