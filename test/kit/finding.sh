#!/bin/sh
# Each layout of toolkit is found, and headers, libraries and nvcc come from one of them.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_project library
bootstrap
prepare_layouts

# finds HEADERS LIBRARIES COMMAND...
finds() {
  headers=$1 libraries=$2
  shift 2
  succeeds "$@" --with-nvcc-gencode="$lowest"
  equal "$(output CUDA_CPPFLAGS | cut -d' ' -f1) $(output CUDA_LDFLAGS)" "-I$scratch/$headers -L$scratch/$libraries"
}

lay_out "$scratch/nvidia" include lib64
lay_out "$scratch/conda" targets/x86_64-linux/include targets/x86_64-linux/lib
mkdir -p "$scratch/conda/lib" "$scratch/conda/targets/x86_64-linux/bin" "$scratch/links"
ln -s ../../../bin/nvcc "$scratch/conda/targets/x86_64-linux/bin"
ln -s "$scratch/nvidia" "$scratch/linked-prefix"
ln -s "$scratch/nvidia/bin/nvcc" "$scratch/links"
lay_out "$scratch/debian/lib/toolkit" ../../include ../multiarch
mkdir "$scratch/debian/bin"
printf '#!/bin/sh\nexec %s "$@"\n' "$scratch/debian/lib/toolkit/bin/nvcc" >"$scratch/debian/bin/nvcc"
chmod +x "$scratch/debian/bin/nvcc"
lay_out "$scratch/wheel" include lib lib64
rm "$scratch/wheel/lib/libcudart.so"

finds conda/targets/x86_64-linux/include conda/targets/x86_64-linux/lib \
  env CUDA_HOME="$scratch/conda/targets/x86_64-linux" CUDA_PATH="$scratch/nvidia" ./configure
printed "(from CUDA_HOME)"
finds nvidia/include nvidia/lib64 env CUDA_HOME="$scratch/gone" CUDA_PATH="$scratch/linked-prefix" ./configure
printed "WARNING: CUDA_HOME is" "(from CUDA_PATH)"
finds debian/include debian/lib/multiarch env CUDA_HOME= PATH="$scratch/debian/bin:$PATH" ./configure
printed "(from PATH)"
finds wheel/include wheel/lib without_toolkits everyarch_usual_prefixes="$scratch/wheel" ./configure --with-cudart=shared
printed "(from the usual prefixes)"
output CUDA_LIBS | grep -e '-l:libcudart\.so\.[0-9]' || fail "the versioned runtime is not linked"
succeeds make
succeeds env -u LD_LIBRARY_PATH ldd .libs/libanswer.so
printed "=> $scratch/wheel/lib/libcudart.so"

finds nvidia/include nvidia/lib64 env CUDA_HOME="$scratch/conda" ./configure NVCC="env $scratch/links/nvcc" --with-cuda="$scratch/linked-prefix"
equal "$(output NVCC)" "env $scratch/links/nvcc"
succeeds make
equal "$(./shared)" 42

# A path that would need quoting is refused however it is found, with a remedy that works.
lay_out "$scratch/odd" include lib64
odd=$scratch/odd
for character in ' ' '"' '#' ',' ':' '='; do
  mv "$odd" "$scratch/odd${character}x"
  odd=$scratch/odd${character}x
  stops env CUDA_HOME="$odd" ./configure
  printed "plain path" "ln -s"
done
mv "$odd" "$scratch/my \$tools"
odd=$scratch/my\ \$tools
stops env PATH="$odd/bin:$PATH" ./configure
printed "plain path"
stops ./configure NVCC="$odd/bin/nvcc"
printed "plain path"
link=$scratch/$(printf 'caf\303\251')
ln -s "$odd" "$link"
finds "${link##*/}/include" "${link##*/}/lib64" ./configure NVCC="$link/bin/nvcc"
finds "${link##*/}/include" "${link##*/}/lib64" env PATH="$link/bin:$PATH" ./configure
finds "${link##*/}/include" "${link##*/}/lib64" ./configure --with-cuda="$link" --with-cudart=shared --prefix="$scratch/prefix"
succeeds make install
printed "NVCC     src/kernel.lo"
succeeds make
not_printed NVCC
! grep -rIF "$PWD" "$scratch/prefix" || fail "installed files name the build tree"
succeeds env -u LD_LIBRARY_PATH ldd "$scratch/prefix/lib/libanswer.so"
printed "=> $link/lib64/libcudart.so"

stops ./configure --with-cuda="$scratch/conda" NVCC="$scratch/nvidia/bin/nvcc"
printed "outside --with-cuda=$scratch/conda"
mkdir "$scratch/other"
cp "$real_lib/libcudart_static.a" "$scratch/other"
ar q "$scratch/other/libcudart_static.a" src/main.o
stops ./configure --with-cuda="$scratch/nvidia" LDFLAGS="-L$scratch/other"
printed "from another toolkit"
printf '#include_next <cuda_runtime_api.h>\n#undef CUDART_VERSION\n#define CUDART_VERSION 10020\n' >"$scratch/other/cuda_runtime_api.h"
stops ./configure --with-cuda="$scratch/nvidia" CPPFLAGS="-I$scratch/other"
printed "not those of CUDA $release"

# No program linked this way can start, and the device query leaves a mark if it is run.
printf '#!/bin/sh\ntouch %s/queried\n' "$scratch" >"$scratch/nvidia/bin/__nvcc_device_query"
chmod +x "$scratch/nvidia/bin/__nvcc_device_query"
# The vendor is made up, so that configure finds no real cross tools, whichever are installed.
succeeds ./configure --with-cuda="$scratch/nvidia" --with-nvcc-gencode=auto --host=aarch64-madeup-linux-gnu --build=x86_64-linux-gnu \
  CC="$(output CC)" CXX="$(output CXX)" LDFLAGS=-Wl,--dynamic-linker=/nowhere
printed "cross compiling... yes" "so it means all" "Jetson Orin"
[ ! -e "$scratch/queried" ] || fail "a cross build looked at this machine's GPUs"
