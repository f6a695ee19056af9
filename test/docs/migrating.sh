#!/bin/sh
# The project of migrating.md builds as shown, links the libraries that the page says, and obeys its old options.
# shellcheck source=test/docs/lib.sh
. "${top_srcdir:?}/test/docs/lib.sh"
use_toolkit_of_manual
need autoreconf automake libtoolize readelf ldd

printf '%s\n' '#include <cuda.h>' 'int start(void) { return cuInit(0); }' >memory.c
echo '__global__ void clear(int *x) { *x = 0; }' >kernels.cu
follow docs/migrating.md
succeeds readelf --dynamic --sections --wide .libs/libtransport_cuda.so
printed libcudart.so libcuda.so.1 .nv_fatbin

# The mistake that the page warns of still links, and the page's check finds it.
rm libtransport_cuda.la
succeeds make CUDA_DRIVER_LIBS=
succeeds ldd -r .libs/libtransport_cuda.so
printed "undefined symbol: cuInit"
not_printed libcuda.so.1

succeeds ./configure --cache-file=cache --with-cuda-dir="$toolkit" --disable-cuda
printed "none, so no device code is built"
not_printed unrecognized
! grep -E '^#define HAVE_(DECL_)?(CU|NVCC)' config.h || fail "a feature of CUDA is defined"
stops ./configure --cache-file=cache --enable-cuda --with-cuda-dir="$scratch/absent"
printed "$scratch/absent"
