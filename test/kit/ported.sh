#!/bin/sh
# What a large C project looks like once it has followed docs/migrating.md: one fragment for all its makefiles,
# variables of its own for the toolkit, kernels inside a plug-in that C links, and rules of its own that stay.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
need cuobjdump readelf
start_project ported

cat >kernels/caller.cu <<'EOF'
#include <config.h>
static_assert(__cplusplus == 201703L && FROM_OLD_OPTION == 7);
__device__ int callee();
__global__ void caller(int *x) { *x = callee(); }
extern "C" const char *data_directory() { return DATA; }
EOF
echo '__device__ int callee() { return 1; }' >kernels/callee.cu
printf '%s\n' '#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900' '#error' '#endif' '__global__ void hopper() {}' >kernels/hopper.cu
cat >plugin/plugin.c <<'EOF'
#include <config.h>
int cuInit(unsigned);
int start(void) {
#ifdef HAVE_CUDA
  return cuInit(0);
#else
  return 0;
#endif
}
EOF
cat >plugin/show.c <<'EOF'
#include <config.h>
#include <stdio.h>
const char *data_directory(void);
int main(void) {
#ifdef HAVE_CUDA
  puts(data_directory());
#endif
  return 0;
}
EOF
printf '%s\n' '#ifdef __NVCC__' '#error' '#endif' 'int hip;' >hip/hip.cu
: >jit/own.cu
succeeds autoreconf --install

# Without CUDA it needs no C++ compiler, and its tarball is whole: the rest of this test builds from that.
succeeds ./configure --without-cuda CXX="$scratch/absent/c++"
succeeds make
succeeds make dist
tar xf ported-1.tar.gz -C "$scratch"
mkdir "$scratch/build"
cd "$scratch/build"

host=${CUDAHOSTCXX:-${CXX:-g++}}
printf '#!/bin/sh\n: >"%s"\nexec %s "$@"\n' "$scratch/host-ran" "$host" >"$scratch/old-host"
chmod +x "$scratch/old-host"
succeeds env CUDAHOSTCXX= ../ported-1/configure --prefix=/opt/p CUDA_ROOT="$toolkit" NVCC_CC="$scratch/old-host" \
  --with-nvcc-flags=-DFROM_OLD_OPTION=7
printed "(from CUDA_HOME)" "Host compiler: $scratch/old-host"
rm "$scratch/host-ran"
succeeds make
[ -f "$scratch/host-ran" ] || fail "make did not use the host compiler that the old variable names"
equal "$(plugin/show)" /opt/p/share/ported
equal "$(cat jit/own.o)" "own rule"
equal "$(images_in kernels/.libs/hopper.o)" sm_90
equal "$(images_in plugin/.libs/libplugin.so)" "sm_80 sm_90"

# The stub of the driver must not be found when the installed plug-in is loaded.
succeeds make install DESTDIR="$scratch/root"
succeeds readelf --dynamic "$scratch/root/opt/p/lib/libplugin.so"
printed libcuda.so.1 libcudart.so
not_printed stubs
