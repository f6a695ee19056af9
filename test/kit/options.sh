#!/bin/sh
# MIN-VERSION, each OPTIONS word, the actions, and calls that are repeated or not reached.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit

start_detecting "[11.8], [required  cudart=shared
  min-arch=80 default=75,80..90,no-tegra,no-88 share-frontend], [echo found it], [echo missed it]"
succeeds ./configure -C
printed "found it" "(from the project's default)"
equal "$(output CUDA_GENCODE | sed 's/-gencode=arch=compute_//g; s/,code=/:/g')" "80:sm_80 80:sm_86 80:sm_89 90:sm_90 90:compute_90"
output CUDA_LIBS | grep -e "-lcudart " || fail "the shared runtime is not linked"
specific=
if nvcc_has -arch=sm_90a; then specific=90a; fi
succeeds ./configure -C --with-cudart=Static --with-nvcc-gencode="80 arch=compute_86,code=sm_86 $specific sm_90"
printed "the static runtime"
equal "$(output CUDA_GENCODE | sed 's/-gencode=arch=compute_//g; s/,code=/:/g')" \
  "80:sm_80 86:sm_86 90:sm_90 ${specific:+90a:sm_90a }80:compute_80"
succeeds env CUDAARCHS="75;86-real" ./configure -C
printed "WARNING: '75' is left out" "sm_86 (from CUDAARCHS)"
stops ./configure -C --with-nvcc-gencode=75,80
printed "'75'" "needs architecture 80"
stops ./configure -C --without-cuda
printed "this project needs CUDA"
stops without_toolkits ./configure

start_detecting "[99.0], [], [echo found it], [echo missed it]"
succeeds ./configure
printed "missed it" "WARNING: CUDA $release" "older than the 99.0"
stops ./configure --with-cuda

start_detecting "[99.0], [nvcc-optional], [echo found it]"
succeeds ./configure
printed "found it" "WARNING: CUDA $release" "without device code"
equal "$(output FOUND) $(output CUDA_VERSION)$(output CUDA_GENCODE)" "cuda=yes nvcc=no $release"
equal "$(output DEFS | grep -o 'HAVE_\(CUDA\|NVCC\)=1')" HAVE_CUDA=1
mkdir "$scratch/runtime"
ln -s "$(header_directory)" "$scratch/runtime/include"
ln -s "$(output CUDA_LDFLAGS | sed 's/^-L//')" "$scratch/runtime/lib64"
succeeds ./configure --with-cuda="$scratch/runtime"
printed "has no bin/nvcc"
equal "$(output FOUND) $(output CUDA_VERSION)" "cuda=yes nvcc=no $release"
make_wrapper "$scratch/runtime/lib/toolkit/bin/nvcc" "exit 1"
succeeds ./configure --with-cuda="$scratch/runtime/lib/toolkit"
printed "does not run"
equal "$(output FOUND) $(output CUDA_VERSION)" "cuda=yes nvcc=no $release" "Debian's layout"
mv "$scratch/runtime/lib" "$scratch/runtime/gone"
mv "$scratch/runtime/lib64" "$scratch/runtime/lib"
succeeds ./configure --with-cuda="$scratch/runtime"
equal "$(output FOUND)" "cuda=yes nvcc=no" "pip's layout"

start_detecting ""
cat >call.m4 <<'EOF'
AS_IF([test "$WANTED" = yes], [
  EVERYARCH_CUDA([], [min-arch=90 default=80,90])
  EVERYARCH_CUDA([99.0], [], [echo newest], [echo not the newest])
  EVERYARCH_CUDA([11.8], [min-arch=80], [echo again])
  EVERYARCH_GENCODE_SUBSET([PART], [90..])])
EOF
bootstrap
succeeds ./configure
equal "$(output FOUND)" "cuda=no nvcc=no"
succeeds ./configure WANTED=yes
printed "not the newest" again
equal "$(output FOUND) $(output CUDA_IMAGES)" "cuda=yes nvcc=yes sm_90 compute_90"

refuses() {
  echo "$1" >call.m4
  fails autoconf --force
  printed "$2"
}
refuses "EVERYARCH_CUDA([], [requierd])" "unknown option 'requierd'"
refuses "EVERYARCH_CUDA([twelve])" "must look like 12.4"
refuses "EVERYARCH_GENCODE_SUBSET([A], [90])" "must come after EVERYARCH_CUDA"
refuses "EVERYARCH_CUDA EVERYARCH_CUDA_TYPO" EVERYARCH_CUDA_TYPO
