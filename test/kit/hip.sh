#!/bin/sh
# A project that also builds its .cu files with HIP includes the kit's fragment in the other branch.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_project detect

# A plain "if", so that Autoconf moves nothing out of the branch.
cat >call.m4 <<'EOF'
AC_PROG_CC
AC_PROG_CXX
AC_ARG_WITH([hip])
AM_CONDITIONAL([HIP], [test "$with_hip" = yes])
if test "$with_hip" != yes; then
  EVERYARCH_CUDA
  EVERYARCH_CHECK_LIB([MEMORY], [cuda], [cuda.h], [cuMemCreate])
fi
EOF
cat >>Makefile.am <<'EOF'
if HIP
.cu.o:
	$(CXX) -DBY_HIP -x c++ -c $< -o $@
else
include $(top_srcdir)/m4/everyarch.am
endif
bin_PROGRAMS = which
which_SOURCES = main.cpp which.cu
which_LDADD = $(CUDA_LIBS)
EOF
echo 'int which(); int main() { return __builtin_printf("%d", which()) < 0; }' >main.cpp
printf '%s\n' '#if defined(BY_HIP)' 'int which() { return 1; }' '#elif defined(__NVCC__)' 'int which() { return 2; }' '#endif' >which.cu
bootstrap

succeeds ./configure --with-hip
printed "this configuration does not use it"
succeeds make
equal "$(./which)" 1
succeeds make clean
succeeds ./configure --with-nvcc-gencode="$lowest"
succeeds make
equal "$(./which)" 2
