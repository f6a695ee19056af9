# everyarch-lang.m4: CUDA as an Autoconf language.  -*- Autoconf -*-
# serial 1
# Part of the everyarch kit; BSD-3-Clause.
#
# After EVERYARCH_CUDA, AC_LANG_PUSH([CUDA]) compiles probes with the build's
# flags for the lowest planned architecture, and links them with CXX.

AC_LANG_DEFINE([CUDA], [cuda], [NVCC], [NVCC], [C++],
[ac_ext=cu
ac_cpp='everyarch_preprocess_probe'
ac_compile='everyarch_compile_probe >&AS_MESSAGE_LOG_FD'
ac_link='everyarch_link_probe >&AS_MESSAGE_LOG_FD'
ac_compiler_gnu=no
])

m4_defun([AC_LANG_COMPILER(CUDA)], [AC_REQUIRE([_EVERYARCH_INIT])])
m4_defun([AC_LANG_PREPROC(CUDA)], [AC_REQUIRE([_EVERYARCH_INIT])])

# aclocal includes a file only for the sake of a macro that it defines.
AC_DEFUN([_EVERYARCH_LANG])
