#!/bin/sh
# Where CUDA is optional, only a toolkit that fails by itself, and that nobody asked for, is left out.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
export CUDAARCHS="$lowest"

# blames SETTING [TEXT]
blames() {
  stops env "$1" ./configure
  printed "${1%%=*}" "${2-The cause is in}"
  not_printed "Building with"
}
mkdir other
printf '#include_next <cuda_runtime_api.h>\n#undef CUDART_VERSION\n#define CUDART_VERSION 10020\n' >other/cuda_runtime_api.h
printf '#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=99 "$@"\n' >other/g++
chmod +x other/g++
# Passes a dry run and fails a real one.
make_wrapper "$scratch/broken/bin/nvcc" 'case "$*" in *--dryrun* | *--version* | *--list*) ;; *) echo "cicc: not found"; exit 1 ;; esac'

for options in nvcc-optional ""; do
  start_detecting "[], [$options]"
  blames NVCCFLAGS=-arch=sm_90 --with-nvcc-gencode
  blames NVCCFLAGS=--lineinfoo
  blames "NVCCFLAGS=-Xptxas --nonsense"
  blames CPPFLAGS=-I"$scratch/other"
  stops ./configure NVCC="$scratch/broken/bin/nvcc"
  printed "cicc: not found"
  succeeds env PATH="$scratch/broken/bin:$PATH" ./configure NVCCFLAGS=-lineinfo CXXFLAGS=-O1
  printed "WARNING: " "cicc: not found"
  equal "$(output FOUND | cut -d' ' -f2)" nvcc=no
done

blames NVCC_APPEND_FLAGS=--no-compress --with-nvcc-compress
blames NVCC_PREPEND_FLAGS=--nonsense
blames "NVCCFLAGS=-DA='1" "unmatched quote"
stops ./configure NVCCFLAGS=-ptx
printed "'-ptx' among nvcc's flags"
blames CUDAHOSTCXX=g++-none
blames CUDAHOSTCXX="$scratch/other/g++"
blames CXX="$scratch/other/g++"
blames CXXFLAGS=-fno-such-option
stops env PATH="$scratch/broken/bin:$PATH" ./configure NVCCFLAGS=--lineinfoo
printed --lineinfoo

stops without_toolkits CUDA_HOME="$toolkit/bin" ./configure
printed "error: CUDA_HOME is '$toolkit/bin'" --without-cuda
stops ./configure CUDA_HOME="$scratch/broken"
for option in --with-cudart=shared --with-nvcc-compress=size; do
  stops without_toolkits ./configure $option
  printed "no toolkit was found"
done
stops without_toolkits ./configure --with-other --with-cuda-dir="$toolkit"
printed "--with-cuda-dir is no option"
succeeds without_toolkits ./configure --with-other NVCCFLAGS=-O2

# Strict flags are no mistake, and say nothing about the toolkit.
succeeds ./configure CFLAGS="-std=c99 -Wpedantic -Werror"
equal "$(output FOUND)" "cuda=yes nvcc=yes"

start_detecting "[], [default=sm_9o]"
stops env CUDAARCHS= ./configure
printed "'sm_9o' is not an architecture"
start_detecting "[], [default=990]"
succeeds env CUDAARCHS= ./configure
printed "WARNING: '990': this toolkit ends at $highest"
