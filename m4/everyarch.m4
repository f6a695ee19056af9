# everyarch.m4: CUDA device code for every GPU that nvcc knows.  -*- Autoconf -*-
# serial 4
# Part of the everyarch kit; BSD-3-Clause.
#
# These macros declare options and outputs. The work is done by the shell and
# awk files beside them, which configure reads from the source tree.

m4_pattern_forbid([^_?EVERYARCH_(CUDA|GENCODE|SUMMARY)])
m4_define([_EVERYARCH_KIT], m4_bpatsubst(m4_dquote(__file__), [/?everyarch\.m4]))

# EVERYARCH_CUDA([MIN-VERSION], [OPTIONS], [ACTION-IF-FOUND], [ACTION-IF-NOT-FOUND])
# ----------------------------------------------------------------------------------
# Find a CUDA toolkit, plan its device code, and check that it compiles and links.
#
# OPTIONS, separated by white space:
#   required        no working toolkit is an error
#   nvcc-optional   headers and libraries are of use without nvcc
#   default=SPEC    the plan when the user names none; otherwise "all"
#   cudart=shared   link the shared runtime unless the user says otherwise
#   min-arch=N      the source needs architecture N or newer
#   share-frontend  one front-end pass per major version; lowers __CUDA_ARCH__
#
# Defines and conditionals: HAVE_CUDA HAVE_NVCC
# Shell variables, yes or no: everyarch_have_{cuda,nvcc,driver,nvml}
# Substitutions: NVCC NVCCFLAGS CUDA_VERSION CUDA_GENCODE CUDA_IMAGES CUDA_CPPFLAGS
#   CUDA_LDFLAGS CUDA_LIBS CUDART_{STATIC,SHARED}_LIBS CUDA_{DRIVER,NVML}_LIBS
#
# A further call keeps a toolkit that was found, and adds its OPTIONS to the earlier ones.
AC_DEFUN([EVERYARCH_CUDA],
[AC_REQUIRE([_EVERYARCH_INIT])dnl
m4_bmatch(m4_normalize([$1]), [^\([0-9]+\(\.[0-9]+\)*\)?$], [],
  [m4_fatal([$0: MIN-VERSION must look like 12.4, not '$1'])])dnl
everyarch_min_version=m4_normalize([$1])
everyarch_required=no
m4_map_args_w([$2], [_EVERYARCH_OPTION(], [)
])dnl
everyarch_configure_cuda
AS_IF([test $everyarch_have_cuda = yes],
  [AC_DEFINE([HAVE_CUDA], [1], [Define to 1 if CUDA's headers and libraries work.])])
AS_IF([test $everyarch_have_nvcc = yes],
  [AC_DEFINE([HAVE_NVCC], [1], [Define to 1 if .cu files compile.])])
AS_IF([test $everyarch_found = yes], [$3], [$4])
])

# EVERYARCH_GENCODE_SUBSET(NAME, SPEC)
# ------------------------------------
# Substitute NAME_GENCODE with the part of the plan that SPEC selects, for use as
# libfoo_la_GENCODE. The conditional HAVE_NAME says whether there is such a part.
AC_DEFUN([EVERYARCH_GENCODE_SUBSET],
[AC_REQUIRE([_EVERYARCH_INIT])dnl
_EVERYARCH_AFTER_CUDA([$0])dnl
m4_bmatch([$1], [^CUDA$\|^NVCC$], [m4_fatal([$0: the name $1 belongs to the whole plan])],
  [^[A-Za-z_][A-Za-z0-9_]*$], [], [m4_fatal([$0: NAME must be an identifier, not '$1'])])dnl
everyarch_plan_subset $1 _EVERYARCH_SHELL_TEXT([$2])
AC_SUBST([$1_GENCODE], [$everyarch_subset_gencode])dnl
m4_divert_once([DEFAULTS], [$1_GENCODE=])dnl
AC_CONFIG_COMMANDS_PRE([AM_CONDITIONAL([HAVE_$1], [test -n "${$1_GENCODE}"])])dnl
])

# EVERYARCH_SUMMARY
# -----------------
# Print the toolkit, the images, their compression, the driver needed and each GPU's verdict.
AC_DEFUN([EVERYARCH_SUMMARY],
[AC_REQUIRE([_EVERYARCH_INIT])dnl
_EVERYARCH_AFTER_CUDA([$0])dnl
everyarch_print_summary >&AS_MESSAGE_FD
])

m4_define([_EVERYARCH_AFTER_CUDA],
[AC_PROVIDE_IFELSE([EVERYARCH_CUDA], [], [m4_fatal([$1 must come after EVERYARCH_CUDA])])])

m4_define([_EVERYARCH_SHELL_TEXT], ['m4_bpatsubst(m4_dquote(m4_normalize([$1])), ['], ['\\''])'])

m4_define([_EVERYARCH_OPTION],
[m4_bmatch([$1],
  [^required$], [everyarch_required=yes],
  [^nvcc-optional$], [everyarch_nvcc_optional=yes],
  [^share-frontend$], [everyarch_share_frontend=yes],
  [^cudart=\(shared\|static\)$], [everyarch_default_$1],
  [^min-arch=[1-9][0-9]?\.?[0-9]$], [everyarch_need_architecture m4_bpatsubst([$1], [[^0-9]])],
  [^default=.], [everyarch_default=_EVERYARCH_SHELL_TEXT(m4_bpatsubst([[$1]], [default=]))],
  [m4_fatal([EVERYARCH_CUDA: unknown option '$1'. The options are required, nvcc-optional,
default=SPEC, cudart=shared, min-arch=N and share-frontend, separated by white space.])])])

# _EVERYARCH_DISTRIBUTE(FILE)
# ---------------------------
# Automake distributes the source of every link that it sees declared. Showing it a
# declaration that links nothing leaves EXTRA_DIST and the like to the adopter.
m4_define([_EVERYARCH_DISTRIBUTE],
[m4_pushdef([AC_CONFIG_LINKS])AC_CONFIG_LINKS([$nowhere:]_EVERYARCH_KIT[/everyarch/$1])m4_popdef([AC_CONFIG_LINKS])])

# _EVERYARCH_INIT
# ---------------
# All that has to happen once, and even when the call above is in a branch not taken.
AC_DEFUN([_EVERYARCH_INIT],
[m4_bmatch(_EVERYARCH_KIT, [^/\|^$\|aclocal\.m4$],
  [m4_fatal([the everyarch kit must be in the project's macro directory: run everyarchize])])dnl
AC_REQUIRE([AC_CANONICAL_HOST])dnl
AC_REQUIRE([AC_PROG_AWK])dnl
AC_REQUIRE([AC_PROG_CC])dnl
AC_REQUIRE([_EVERYARCH_CXX])dnl
m4_map_args_w([LICENSE host-flags rules.mk compile macros.sh nvcc gencode configure.sh find.sh probe.sh plan.sh summary.sh
  coverage.awk gencode.awk plan.awk spec.awk toolkit.awk drivers.tsv gpus.tsv], [_EVERYARCH_DISTRIBUTE(], [)])dnl
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@],
  [use the CUDA toolkit in DIR; the default is the first of NVCC, CUDA_HOME, CUDA_PATH, PATH and the usual prefixes])])
AC_ARG_WITH([nvcc-gencode], [AS_HELP_STRING([--with-nvcc-gencode=SPEC],
  [build device code for these GPUs, as in 90 or 80,90 or native or 80.. or nvcc's -gencode flags;
   the default is the first of CUDAARCHS, NVCC_GENCODE, the project's default and all])])
AC_ARG_WITH([nvcc-compress], [AS_HELP_STRING([--with-nvcc-compress@<:@=auto|size|balance|speed|no@:>@],
  [compress device code; the default, auto, is the smallest that needs no newer driver])])
AC_ARG_WITH([cudart], [AS_HELP_STRING([--with-cudart=static|shared], [how to link the CUDA runtime])])
AC_ARG_VAR([NVCC], [CUDA compiler command])dnl
AC_ARG_VAR([NVCCFLAGS], [CUDA compiler flags])dnl
AC_ARG_VAR([CUDAHOSTCXX], [host compiler for nvcc, if not CXX])dnl
m4_map_args_w([CUDA_VERSION CUDA_GENCODE CUDA_IMAGES CUDA_CPPFLAGS CUDA_LDFLAGS CUDA_LIBS
  CUDART_STATIC_LIBS CUDART_SHARED_LIBS CUDA_DRIVER_LIBS CUDA_NVML_LIBS
  everyarch_compression_flags everyarch_nvcc_features everyarch_toolkit_id], [AC_SUBST(], [)])dnl
AC_SUBST([everyarch_kit_dir], ['_EVERYARCH_KIT/everyarch'])
AC_CONFIG_COMMANDS_PRE([AM_CONDITIONAL([HAVE_CUDA], [test $everyarch_have_cuda = yes])
AM_CONDITIONAL([HAVE_NVCC], [test $everyarch_have_nvcc = yes])])dnl
everyarch_checking () { AC_MSG_CHECKING([$[]1]); }
everyarch_result () { AC_MSG_RESULT([$[]1]); }
everyarch_warn () { AC_MSG_WARN([$[]1]); }
everyarch_error () { AC_MSG_ERROR([$[]1]); }
everyarch_log () { printf '%s\n' "$[]1" >&AS_MESSAGE_LOG_FD; }
everyarch_kit=`cd "$srcdir/$everyarch_kit_dir" && pwd`
. "$everyarch_kit/configure.sh"
])

# _EVERYARCH_CXX
# --------------
# After LT_INIT, AC_PROG_CXX can be required without a warning only by Libtool itself.
AC_DEFUN([_EVERYARCH_CXX],
[AC_PROVIDE_IFELSE([AC_PROG_CXX], [],
  [AC_PROVIDE_IFELSE([LT_][INIT], [m4_indir([LT_][LANG], [C++])], [AC_REQUIRE([AC_PROG_CXX])])])])

# The language CUDA
# -----------------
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
