#!/bin/sh
# With 2,000 .cu files, make still knows each one's flags, and cleans up after all of them. Nothing is compiled.
# shellcheck source=test/kit/lib.sh disable=SC2016,SC2046 # for make; lists of names
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_project flags
directory=src/backend/cuda/generated
names() { seq -f "$1kernel_with_a_long_generated_name_%04g$2" 2000; }
sed -i 's/foreign/& subdir-objects/' configure.ac
{
  printf '%s\n' 'include $(top_srcdir)/m4/everyarch.am' 'bin_PROGRAMS = many' 'many_NVCCFLAGS = -DMANY' 'many_SOURCES ='
  names "many_SOURCES += $directory/" .cu
} >Makefile.am
mkdir -p $directory/.deps
touch $(names $directory/ .cu)
bootstrap
succeeds ./configure

succeeds make -n
equal "$(grep -c -e '-DMANY .*--:source' "$scratch/out")" 2000
touch $(names $directory/ .o) $(names $directory/.deps/ .o.d)
succeeds make distclean
equal "$(find src -type f ! -name '*.cu')" ""
