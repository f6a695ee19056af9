#!/bin/sh
# The project of kit.md builds as shown, and the page names what the kit has.
# shellcheck source=test/docs/lib.sh
. "${top_srcdir:?}/test/docs/lib.sh"
use_toolkit_of_manual
need autoreconf automake libtoolize
need_auditor

equal "$(block docs/kit.md m4 2 | tr -d '[]')" \
  "$(sed -n 's/^# \(EVERYARCH_[A-Z_]*\((.*)\)\{0,1\}\)$/\1/p' "$kit/everyarch.m4" | tr -d '[]')" "the macros' signatures"

echo 'int foo;' >foo.cpp
echo '__global__ void clear(int *x) { *x = 0; }' >kernels.cu
printf '%s\n' '#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900' '#error "this file needs Hopper"' '#endif' \
  '__global__ void set(int *x) { *x = 1; }' >hopper.cu
follow docs/kit.md "A library in which CUDA is optional"
succeeds everyarch check .libs/kernels.o --images=sm_80,sm_90,compute_90
succeeds everyarch check .libs/hopper.o --images=sm_90,compute_90
succeeds everyarch check .libs/libfoo.so --images=sm_80,sm_90,compute_90 --allow-partial

names=$(./configure --help | grep -oE -e '--with-(cuda|nvcc)[a-z-]*' && sed -n 's/^\(CUDA[A-Z_]*\|NVCC[A-Z]*\) =.*/\1/p' Makefile)
succeeds cat "$top_srcdir/docs/kit.md" "$top_srcdir/docs/makefiles.md"
for name in $names; do printed "\`$name"; done

succeeds make distclean
succeeds ./configure --without-cuda
succeeds make
succeeds everyarch check .libs/libfoo.so --images=none

mkdir "$scratch/veto" "$scratch/plain"
cd "$scratch/veto"
follow docs/kit.md EVERYARCH_DISABLE

cd "$scratch/plain"
cp "$top_srcdir/contrib/examples/kit/saxpy.cu" .
# Only the Autoconf of 2.69 needs these.
for file in config.guess config.sub install-sh; do cp "$(automake --print-libdir)/$file" .; done
follow docs/kit.md "Autoconf without Automake"
succeeds everyarch check saxpy.o --images=sm_90,compute_90
succeeds everyarch inspect saxpy.o
not_printed raw
