#!/bin/sh
# Flags that configure cannot see, because they come later or from a file, do not reach the library's arithmetic.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
need_nvcc

# The real makefile, on a kernel that compiles quickly. One in the build directory hides the source tree's.
[ ! -f "$top_srcdir/config.status" ] || skip "the source directory is configured, so no other can be built from it"
first=${planned_images:?} && first=${first%% *}
: "${build_cxx:?}"
succeeds "$top_srcdir/configure" NVCC="$nvcc" CXX="${build_cxx%% -*}" --with-nvcc-gencode="compute_${first#*_}" \
  --with-nvcc-compress=no --disable-shared --disable-auditor --without-mpi
mkdir -p cuda
echo '__global__ void k(float *x) { x[0] = x[1] * x[2] + x[3] / x[4]; }' >cuda/reduce.cu
echo '--use_fast_math' >options

kernel_is_exact() {
  rm -f cuda/reduce.lo
  succeeds "$@" cuda/reduce.lo
  equal "$(grep -aoE '(mul|add|div|fma)[.a-z]*\.f32' cuda/reduce.o | sort | xargs)" "add.rn.f32 div.rn.f32 mul.rn.f32"
}

kernel_is_exact make
kernel_is_exact make NVCCFLAGS="-ftz=true -fmad=true -prec-div=false"
kernel_is_exact make NVCCFLAGS="--options-file $scratch/options"
kernel_is_exact make NVCC="$nvcc --use_fast_math"
kernel_is_exact make NVCC_APPEND_FLAGS="-ftz=true -fmad=true"
kernel_is_exact env NVCC_APPEND_FLAGS="--prec-div false" make
kernel_is_exact env NVCC_PREPEND_FLAGS=--use_fast_math make

succeeds make -n CXXFLAGS=-ffp-contract=fast libeveryarch.la
equal "$(grep cpu/loops.cpp out | grep -o -e '-ffp-contract=[a-z]*' | tail -n 1)" -ffp-contract=off
