#!/bin/sh
# Each of these failures names its cause and its cure in the first lines.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
prepare_layouts
export CUDAARCHS="$lowest"

# says STATUS "SETTING..." "OPTION..." TEXT...: find fails so, and its problem starts with these texts.
says() {
  # shellcheck disable=SC2086 # lists of words
  fails env $2 sh "$kit/everyarch/find" $3
  equal $status "$1" "the status with $2 $3"
  shift 3
  answer problem | head -n 2 >first && mv first "$scratch/out"
  printed "$@"
}
says 2 CXX=nvcc "" "CXX is nvcc" "Unset CXX"
says 2 CC=nvcc "" "CC is nvcc"
says 2 CUDAHOSTCXX="$toolkit/bin/nvcc" "" "CUDAHOSTCXX is nvcc"
# shellcheck disable=SC2016 # for the script
own_program clang++ '[ "$*" = --version ] && echo clang version 20'
says 2 NVCC=clang++ "" "NVCC (clang++) is not NVIDIA's nvcc" CUDAHOSTCXX
mkdir -p sdk/include
touch sdk/include/cuda.h
says 2 "" "--root=sdk --nvcc-optional" "lacks the CUDA runtime's header"

succeeds env CUDA_HOME="$scratch/gone" sh "$kit/everyarch/find"
printed "warning=CUDA_HOME is '$scratch/gone'" "no such directory" "or unset it"
fails without_toolkits CUDA_HOME="$scratch/gone" sh "$kit/everyarch/find"
equal $status 2
printed "problem=CUDA_HOME is '$scratch/gone'" "unset it"

# nvcc looks in the directory of its host compiler's processor. -nostdinc hides headers that the system has.
lay_out "$scratch/native" targets/other-linux/include targets/other-linux/lib
rm -r native/targets/other-linux
says 3 CXXFLAGS=-nostdinc "--root=native --host=aarch64 --cross" "no CUDA runtime for aarch64" targets/other-linux cuda-cross-sbsa
says 3 CXXFLAGS=-nostdinc --root=native "has no cuda_runtime_api.h" "-I in CPPFLAGS"

host_flags() { sh "$kit/everyarch/host-flags" g++ "$@"; }
equal "$(host_flags -O2 -Wsome-vendors -isystem "a b" -mtune=none-such -Wall 2>out | xargs -d '\n' printf '%s|')" "-O2|-isystem|a b|-Wall|"
printed "rejects them: -Wsome-vendors -mtune=none-such"
for flags in -march=none-such "-fp-model precise" -xHost; do
  # shellcheck disable=SC2086 # a list of flags
  fails host_flags -Wsome-vendors $flags
  printed CUDAHOSTCXXFLAGS
done
succeeds host_flags -include found-only-by-nvcc.h

start_detecting ""
if ! nvcc_has -std=c++23; then
  stops ./configure CXXFLAGS=-std=c++2b
  cure=$(grep -A 1 'error: ' "$scratch/out" | grep -o 'NVCCFLAGS=-std=c++[0-9]*') || fail "no cure in $(tail "$scratch/out")"
  succeeds ./configure CXXFLAGS=-std=c++2b "$cure"
fi

# A vendor's compiler, with flags that g++ lacks.
# shellcheck disable=SC2016 # for the script
printf '#!/bin/sh\n%s\nexec g++ "$@"\n' 'for a; do shift; case $a in -*vendor*) ;; *) set -- "$@" "$a" ;; esac; done' >"$scratch/vendor"
chmod +x "$scratch/vendor"
succeeds ./configure CXX="$scratch/vendor" CUDAHOSTCXX=g++ CXXFLAGS="-O0 -Wvendor"
printed "WARNING: " "rejects them: -Wvendor"
stops ./configure CXX="$scratch/vendor" CUDAHOSTCXX=g++ CXXFLAGS="-O0 -fvendor-abi"
printed -fvendor-abi "Set CUDAHOSTCXXFLAGS"

cat >>Makefile.am <<'EOF'
bin_PROGRAMS = k
k_SOURCES = main.c
if HAVE_NVCC
k_SOURCES += $(kernels)
endif
kernels = \
  k.cu
EOF
bootstrap
stops ./configure CXX="$scratch/vendor" CUDAHOSTCXX=g++ CXXFLAGS="-O0 -fvendor-abi" CUDAHOSTCXXFLAGS=-O0
# shellcheck disable=SC2016 # make's variable
printed "links a kernel... yes" ".cu sources of ./Makefile.am" 'include $(top_srcdir)/m4/everyarch.am'
