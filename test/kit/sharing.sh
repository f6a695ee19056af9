#!/bin/sh
# Architectures share nvcc's front end only where they get the same code either way.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
need cuobjdump python3

flags_for() { for image; do printf ' -gencode=arch=compute_%s,code=%s' "${image#*_}" "$image"; done; }
# Reads nvcc's flags, and prints 80>86 for each cubin that is made from the PTX of another architecture.
shared() { grep -o 'compute_[0-9]*,code=sm_[0-9]*' | awk -F '[_,]' '$2 != $4 { print $2 ">" $4 }' | xargs; }
# decides EXPECTED IMAGES LINE...: for a source with these lines.
decides() {
  expected=$1 images=$2
  shift 2
  printf '%s\n' "$@" >k.cu
  # shellcheck disable=SC2086 # a list of images
  succeeds sh "$kit/everyarch/share-front-ends" "$(flags_for $images)" -- k.cu
  equal "$(shared <out)" "$expected" "$images: $*"
}

decides "80>86 80>89" "sm_75 sm_80 sm_86 sm_89 sm_90 compute_90"
decides "86>89" "sm_80 sm_86 sm_89 compute_86"
decides "" "sm_80 sm_86 lto_80 lto_86"
decides "" "sm_90 sm_90a"
decides "80>86" "sm_80 sm_86 sm_90 sm_90a"
if nvcc_has -arch=sm_70; then decides "70>72" "sm_70 sm_72 sm_75"; fi
if nvcc_has -arch=sm_121; then decides "80>86" "sm_80 sm_86 sm_100 sm_103 sm_120 sm_121"; fi
if nvcc_has -arch=sm_103f; then decides "" "sm_100f sm_103 sm_120 sm_121 sm_121a"; fi
decides "86>89" "sm_80 sm_86 sm_89" '#if __CUDA_ARCH__ >= 860' 'int newer;' '#endif'

# The last front end, from which the host's stubs come, keeps its text.
decides "" "sm_80 sm_86 sm_89" '#if __CUDA_ARCH__ == 860' 'int odd;' '#endif'
decides "80>89" "sm_80 sm_86 sm_89 sm_90" '#if __CUDA_ARCH__ == 860' 'int odd;' '#endif'
decides "" "sm_86 sm_90 sm_80"
decides "" "sm_80 sm_90a sm_86"
if nvcc_has -arch=sm_121; then decides "" "sm_120 sm_120a sm_121 compute_120"; fi

two="sm_80 sm_86"
decides "" "$two" 'template <int Arch = __CUDA_ARCH__> __device__ int arch() { return Arch; }'
decides "" "$two" '#if __CUDA_ARCH__ == 860' '#error' '#endif'
decides "" "$two" '#if __CUDA_ARCH__ == 860' '#warning' '#endif'
decides "" "$two" '#if __CUDA_ARCH__ == 860' 'int line = __builtin_LINE();' '#else' 'int line = __builtin_LINE();' '#endif'
for call in 'sinpif(1)' 'cospi(1.f)' 'std::tgamma(1.f)' '__vsadu2(1, 2)' '__nv_vsadu2(1, 2)' \
  '__nvvm_reflect("__CUDA_ARCH")' 'attributes.ptxVersion'; do
  decides "" "$two" '__device__ float f() { return' "$call; }"
done
# Only NVIDIA's cuda_runtime.h is passed over: not a project's, even where that is the one that nvcc gives to every file.
mkdir compat
printf '%s\n' '#include <crt/host_config.h>' '__device__ float f() { return sinpif(1); }' >compat/cuda_runtime.h
decides "" "$two" '#include "compat/cuda_runtime.h"'
echo '#include <cuda_runtime.h>' >cuda_runtime.h
decides "80>86" "$two"
echo '__device__ float f() { return sinpif(1); }' >>cuda_runtime.h
decides "" "$two"
rm cuda_runtime.h
decides "80>86" "$two" '#include <cuda_fp16.h>' '__device__ void f(float *x) { sincospif(*x, x, x); }'

# may_share ARGUMENT...: the translation's verdict.
may_share() { awk -f "$kit/everyarch/flags.awk" -- "$@" --:source k.cu | sed -n 's/^may_share=//p'; }
equal "$(may_share --object=k.fatbin) $(may_share --object=k.o --:nvcc --keep) $(NVCC="sccache nvcc" may_share --object=k.o)" "1 0 0"

start_project flags
bootstrap
succeeds ./configure --with-nvcc-gencode=sm_80,sm_86 CXXFLAGS=

# builds EXPECTED: make shares so, and own.o has the code that plain nvcc gives it.
builds() {
  succeeds make V=1 own.o
  grep -e ' -gencode' "$scratch/out" >pasted
  equal "$(shared <pasted)" "$1"
  # shellcheck disable=SC2046 # a list of flags
  succeeds nvcc $(output CUDA_GENCODE) -c own.cu -o plain.o
  succeeds python3 "$top_srcdir/contrib/measure/same-code.py" plain.o own.o
}
cat >own.cu <<'EOF'
#include "choice.h"
constexpr int kList[] = {__CUDA_ARCH_LIST__};
static_assert(sizeof kList == 2 * sizeof(int) && kList[1] == 860, "the list is whole, for the host and the device");
template <int N> __global__ void scale(float *x) { *x = N * expf(*x); }
template __global__ void scale<1>(float *);
__global__ void chosen(int *x) { *x = CHOICE; }
EOF
printf '%s\n' '#define CHOICE 1' >choice.h
builds "80>86"
mv own.o shared.o
succeeds sh pasted
succeeds python3 "$top_srcdir/contrib/measure/same-code.py" shared.o own.o

# Asking nvcc for reports changes nothing, and they tell of the compilation alone.
shares_under() {
  succeeds make V=1 own.o NVCCFLAGS="$1"
  equal "$(grep -e ' -gencode' "$scratch/out" | shared)" "80>86" "$1"
}
for reporting in -v "-Xptxas -v --verbose" --time=times.csv "-time more-times.csv"; do shares_under "$reporting"; done
if nvcc --help | grep -q -e --fdevice-time-trace; then shares_under "--fdevice-time-trace trace"; fi
equal "$(grep -c ', cicc ,' times.csv) $(grep -c ', ptxas ,' times.csv)" "1 2"

# A header that one architecture reads is followed, even while it changes nothing.
wait_for_clock
printf '%s\n' '#define CHOICE 1' '#if __CUDA_ARCH__ == 860' '#include "newer.h"' '#endif' >choice.h
: >newer.h
builds ""
wait_for_clock
printf '%s\n' '#undef CHOICE' '#define CHOICE 2' >newer.h
builds ""
fails python3 "$top_srcdir/contrib/measure/same-code.py" shared.o own.o
printed "1 differ in text of sm_86"

# A kernel that one architecture lacks keeps its stub on the host.
printf '%s\n' '#if __CUDA_ARCH__ != 860' '__global__ void rare() {}' '#endif' >own.cu
succeeds make own.o CUDA_GENCODE="$(flags_for sm_80 sm_86 sm_89)"
succeeds nm -C own.o
printed " T rare()"

# A device function and a type of Thrust's, whose name may hold the list, pass between a file that shares and one that does not.
cat >both.h <<'EOF'
#include <thrust/iterator/detail/any_system_tag.h>
using Tag = thrust::any_system_tag;
__device__ int callee();
int take(Tag);
EOF
printf '%s\n' '#include "both.h"' '__global__ void caller(int *x) { *x = callee(); }' 'int main() { return take(Tag()); }' >common.cu
printf '%s\n' '#include "both.h"' '#if __CUDA_ARCH__ == 860' '__device__ int callee() { return 86; }' '#else' \
  '__device__ int callee() { return 80; }' '#endif' 'int take(Tag) { return 0; }' >second.cu
succeeds make V=1 common NVCCFLAGS=-rdc=true
equal "$(grep ' -c common.cu' "$scratch/out" | shared); $(grep -e ' -c second.cu' -e ' -dlink' "$scratch/out" | shared)" "80>86; "
equal "$(images_in common-dlink.o)" "sm_80 sm_86"
succeeds ./common
