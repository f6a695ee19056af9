#!/bin/sh
# Where everyarch_cuda_architectures takes its SPEC, compression and nvcc from, and what it refuses. Nothing is compiled.
# shellcheck source=test/cmake/lib.sh disable=SC2016 # CMake's variables
. "${top_srcdir:?}/test/cmake/lib.sh"

show='message(STATUS "planned <${CMAKE_CUDA_ARCHITECTURES}>")'
calling() { project "everyarch_cuda_architectures($*)" "$show"; }
# plans LIST COMMAND...
plans() {
  list=$1
  shift
  succeeds "$@"
  printed "planned <$list>"
}
refuses() {
  text=$1
  shift
  fails "$@"
  printed "everyarch: " "$text"
  not_printed "planned <" --with- "configure --"
}

# Each source gives way to the next, in one build directory.
calling 'DEFAULT "75;86" MIN_ARCH 8.0'
plans "86-real;86-virtual" cmake -B build
printed "Toolkit:       $release in $toolkit" "(from the project's default)" "Driver needed:" "8.9    native sm_86"
plans "89-real" env NVCC_GENCODE=-gencode=arch=compute_89,code=sm_89 cmake -B build
plans "87-real" env CUDAARCHS="7.5
8.7" NVCC_GENCODE=89 cmake -B build
printed "CMake Warning" "'7.5' is left out" "(from CUDAARCHS)"
refuses "CUDAARCHS: 'hoper' is not" env CUDAARCHS=hoper cmake -B build
plans "87-real" cmake -B build
wait_for_clock && touch CMakeLists.txt
plans "87-real" env CUDAARCHS=90 cmake --build build
plans "80-real;90-real" cmake -B build -DCMAKE_CUDA_ARCHITECTURES="NVIDIA A100
H100"
printed "(from CMAKE_CUDA_ARCHITECTURES)"
plans "80-real;90-real" cmake -B build
plans "90a-real" cmake -B build -DEVERYARCH_GENCODE=9.0a
printed "CMAKE_CUDA_ARCHITECTURES (NVIDIA A100 H100) is ignored"
plans "86-real;86-virtual" cmake -B build -DEVERYARCH_GENCODE=default -UCMAKE_CUDA_ARCHITECTURES
refuses "EVERYARCH_GENCODE: '75' asks for 75, but this project needs architecture 80" cmake -B build -DEVERYARCH_GENCODE=75

calling
plans "$(sh "$kit/everyarch/gencode" --format=cmake all)" cmake -B build
printed "add -DEVERYARCH_GENCODE=native"
for spec in "['8.0', '8.9']" '[ "8.0" "8.9" ]' '[8.0;8.9' '8.0\;8.9]'; do
  plans "80-real;89-real" cmake -B build -DEVERYARCH_GENCODE="$spec"
done
plans "75-real;90-real" cmake -B build -DEVERYARCH_GENCODE='sm_75 sm_90' -DEVERYARCH_COMPRESS=OFF
printed "CMake Warning" "everyarch: no device code will run on 8.0 (A100" "Holes: " "Compression:   none"
refuses "the compression must be" cmake -B build -DEVERYARCH_COMPRESS=tight
for word in sm_9o OUTPUT_FILE '$(>touched)' '${PROJECT_NAME}'; do
  refuses "EVERYARCH_GENCODE: '$word' is not an architecture" cmake -B build -DEVERYARCH_GENCODE="80;$word" -DEVERYARCH_COMPRESS=
done
refuses "CMAKE_CUDA_ARCHITECTURES: '30': this toolkit starts at" cmake -B build -DEVERYARCH_GENCODE= -DCMAKE_CUDA_ARCHITECTURES=30
refuses "'OFF' would build no device code" cmake -B build -DCMAKE_CUDA_ARCHITECTURES=OFF

calling
refuses "'-arch=sm_80' in CUDAFLAGS would add device code" env CUDAFLAGS="-O2 -arch=sm_80" cmake -B build
refuses "in CMAKE_CUDA_FLAGS would change the compression" cmake -B build -DCMAKE_CUDA_FLAGS=--no-compress
refuses "'-arch=sm_80' in CMAKE_CUDA_FLAGS_FAST" cmake -B build -DCMAKE_CUDA_FLAGS= -DCMAKE_CONFIGURATION_TYPES="Debug;Fast" \
  -DCMAKE_CUDA_FLAGS_FAST=-arch=sm_80
calling 'DEFAULT "" MIN_ARCH ""'
succeeds cmake -B build
printed "all (from the default)"
not_printed Warning
sed -i 's/VERSION 3.19/VERSION 3.17/' CMakeLists.txt
succeeds cmake -B build
printed "a device link would not get the plan's flags"
calling MINARCH 80
refuses "cannot understand the arguments 'MINARCH;80'" cmake -B build
calling MIN_ARCH ampere
refuses "MIN_ARCH takes an architecture" cmake -B build

# What the project changes afterwards is named once, where it happens. A plan of a subproject's own is no such change.
mkdir -p sub/below own
: >sub/below/CMakeLists.txt
echo 'everyarch_cuda_architectures(MIN_ARCH 90)' >own/CMakeLists.txt
project 'function(add)' 'add_subdirectory(own)' 'endfunction()' 'macro(plan)' 'everyarch_cuda_architectures(DEFAULT 8.0 9.0)' 'endmacro()' \
  'plan()' 'add()' 'add_subdirectory(sub)'
changing() { printf '%s\n' "$1" 'add_subdirectory(below)' >sub/CMakeLists.txt && succeeds cmake -B build; }
changing 'set(CMAKE_CUDA_FLAGS "-lineinfo -DA=\"[b;c\"")'
not_printed Warning
changing 'list(APPEND CMAKE_CUDA_ARCHITECTURES 86)'
printed "/sub, the project changes CMAKE_CUDA_ARCHITECTURES to '80-real;90-real;86'"
not_printed /below
changing 'set(CMAKE_CUDA_FLAGS "-O2 -gencode arch=compute_86,code=sm_86")'
printed "/sub, the project changes its flags" "'-gencode' in CMAKE_CUDA_FLAGS would add device code"
not_printed /below
changing 'add_compile_options(-march=native "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>" "-DA=\"[b;c")'
not_printed Warning
for options in '"$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_86,code=sm_86>"' '-O2 "SHELL:-arch sm_86"' --no-compress; do
  changing "add_compile_options($options)"
  printed "/sub, the project changes its flags" "in COMPILE_OPTIONS would"
  not_printed /below
done

# A compiler that was refused is not remembered.
calling DEFAULT 8.0 9.0
own_program clang++ 'echo "clang version 19.1.0"'
refuses "needs nvcc, but the CUDA compiler is $own_programs/clang++ (from CUDACXX)" env CUDACXX=clang++ cmake -B build
make_wrapper "$scratch/other nvcc/nvcc" "echo \"\$*\" >>'$scratch/asked'"
plans "80-real;90-real" env CUDACXX="\"$scratch/other nvcc/nvcc\" -DOWN" CUDAFLAGS="-ccbin=g++ --threads 2" cmake -B build
printed "Host compiler: g++"
succeeds grep -e '-DOWN -ccbin g++ --dryrun' asked
refuses "needs nvcc" cmake -B build -DCMAKE_CUDA_COMPILER=clang++
refuses "CMAKE_CUDA_COMPILER is '/no/nvcc', and there is no such program" cmake -B build -DCMAKE_CUDA_COMPILER=/no/nvcc

# A cross build has the Tegras of its own processor, and none of this machine's GPUs.
calling
succeeds cmake -B build -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DEVERYARCH_GENCODE=87
printed "8.7    native sm_87"
refuses "'native' found no GPU" cmake -B build -DEVERYARCH_GENCODE=native
