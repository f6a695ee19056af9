AC_INIT([ported], [1])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign -Wno-portability])
AM_PROG_AR
LT_INIT([disable-static])

# Each of its components calls this, and the first call does the work.
AC_DEFUN([PORTED_CHECK_CUDA], [AS_IF([test -z "$cuda_happy"], [
  : "${CUDAHOSTCXX:=$NVCC_CC}" "${CUDA_HOME:=$CUDA_ROOT}"
  AC_ARG_WITH([nvcc-flags], [], [NVCCFLAGS=$withval])
  EVERYARCH_CUDA([], [cudart=shared default=sm_80,sm_90])
  EVERYARCH_GENCODE_SUBSET([HOPPER], [sm_90])
  cuda_happy=$everyarch_have_cuda
])])
PORTED_CHECK_CUDA
PORTED_CHECK_CUDA

# Flags that are added after the kit has run, and that only make can expand.
CPPFLAGS="$CPPFLAGS -I\${abs_top_builddir} -DDATA=\"\\\"\${datarootdir}/ported\\\"\""

AC_CONFIG_FILES([Makefile hip/Makefile jit/Makefile kernels/Makefile plugin/Makefile])
AC_OUTPUT
EVERYARCH_SUMMARY
