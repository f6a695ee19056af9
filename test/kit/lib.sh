# shellcheck shell=sh disable=SC2034 # the tests use what is set here
# Miniature projects and stand-in toolkits for the kit's tests.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"

kit=$top_srcdir/m4

# Sets toolkit to the real toolkit's directory, and lowest and highest to the ends of what it lists.
use_real_toolkit() {
  need_nvcc
  listed=$("$toolkit/bin/nvcc" --list-gpu-code | sed 's/sm_//' | sort -n)
  lowest=$(echo "$listed" | head -n 1) highest=$(echo "$listed" | tail -n 1)
  release=$("$toolkit/bin/nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
  # Only nvcc, because a conda prefix has other programs beside it.
  make_wrapper "$scratch/real/nvcc" :
  PATH=$scratch/real:$PATH
}

# plan RELEASE ARGUMENT...: everyarch-gencode on a stand-in for that toolkit.
plan() {
  RELEASE=$1
  export RELEASE
  shift
  sh "$kit/everyarch/gencode" --nvcc="sh '$top_srcdir/test/kit/listing-nvcc'" --host=x86_64 "$@"
}

nvcc_has() { nvcc --dryrun -c x.cu "$1" >/dev/null 2>&1; }

# Copies test/kit/projects/NAME here, gives it the kit, and enters it.
start_project() {
  need autoreconf automake libtoolize
  cp -R "$top_srcdir/test/kit/projects/$1" "$scratch/$1"
  cd "$scratch/$1"
  chmod -R u+w .
  succeeds sh "$top_srcdir/contrib/everyarchize"
}

bootstrap() { succeeds autoreconf --install -Wall -Werror; }

# The detect project, which only configures, with these arguments to EVERYARCH_CUDA.
start_detecting() {
  cd "$scratch"
  rm -rf detect
  start_project detect
  printf 'EVERYARCH_CUDA(%s)\n' "${1-}" >call.m4
  bootstrap
}

output() { sed -n "s/^$1 = *//p" Makefile; }
header_directory() { output CUDA_CPPFLAGS | sed 's/^-I//; s/ .*//; s,^$,/usr/include,'; }

# run_find ARGUMENT...: the kit's search by itself, with its answers in "out". answer NAME gives one.
run_find() { sh "$kit/everyarch/find" "$@" 2>>"$scratch/find.log"; }
answer() { sed -n "s/^$1=//p" "$scratch/out"; }

# For lay_out. Sets real_include and real_lib.
prepare_layouts() {
  succeeds run_find
  real_include=$(answer cppflags | sed 's/^-I//; s/ .*//; s,^$,/usr/include,') real_lib=$(answer libdirs)
  cp "$toolkit/bin/nvcc" "$scratch/nvcc-copy"
  case $(head -c 2 "$scratch/nvcc-copy") in '#!') skip "this nvcc is a script, so it cannot be moved into other layouts" ;; esac
}

# lay_out ROOT HEADERS LIBRARIES [LIBRARIES-AS-NVCC-SAYS]: a working toolkit made of links to the real one.
lay_out() {
  mkdir -p "$1/bin" "$1/$2" "$1/$3"
  ln "$scratch/nvcc-copy" "$1/bin/nvcc"
  ln -s "$toolkit/bin/crt" "$1/bin"
  ln -s "$real_include"/* "$1/$2"
  ln -s "$real_lib"/libcudart* "$real_lib"/libcudadevrt* "$1/$3"
  {
    nvcc --dryrun -c x.cu 2>&1 | sed -n 's/^#\$ \(CICC_PATH\|NVVMIR_LIBRARY_DIR\|PATH\)=/\1 = /p'
    echo "INCLUDES += \"-I\$(_HERE_)/../$2\" \"-I\$(_HERE_)/../$2/cccl\""
    echo "LIBRARIES =+ \"-L\$(_HERE_)/../${4-$3}/stubs\" \"-L\$(_HERE_)/../${4-$3}\""
  } >"$1/bin/nvcc.profile"
}

# Runs a command as on a machine that has no toolkit in any place that the kit searches.
without_toolkits() {
  if [ ! -d "$scratch/bin-without-nvcc" ]; then
    mkdir "$scratch/bin-without-nvcc"
    echo "$PATH" | tr : '\n' | while read -r directory; do
      find "$directory/" -maxdepth 1 ! -type d ! -name nvcc ! -name '*mamba' ! -name conda \
        -exec ln -s -t "$scratch/bin-without-nvcc" {} + 2>/dev/null || :
    done
  fi
  env PATH="$scratch/bin-without-nvcc" everyarch_usual_prefixes= "$@"
}

# make_wrapper FILE LINE: an nvcc that runs a line of shell and then the real one.
make_wrapper() {
  mkdir -p "$(dirname "$1")"
  printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$2" "$toolkit/bin/nvcc" >"$1"
  chmod +x "$1"
}

# So that what is written next is newer than all that exists, on any file system.
wait_for_clock() {
  touch "$scratch/clock"
  until touch "$scratch/later" && [ -n "$(find "$scratch/later" -newer "$scratch/clock")" ]; do sleep 0.01; done
}

# Configure has to fail, by an error of its own.
stops() {
  rm -f Makefile
  fails "$@"
  printed "configure: error: "
  [ ! -f Makefile ] || fail "a makefile was written"
}
