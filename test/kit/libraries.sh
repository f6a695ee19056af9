#!/bin/sh
# EVERYARCH_CHECK_LIB finds a library wherever toolkits keep one, and EVERYARCH_DISABLE takes everything back.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
prepare_layouts

# add_library NAME HEADER-DIRECTORY FILE: NAME.h declares NAME_call as a macro, as NVIDIA's headers often do.
add_library() {
  mkdir -p "$2" "${3%/*}"
  printf '// not C89\n#include <cuda_runtime_api.h>\n#define %s_call %s_v2\nint %s_v2(void);\n' "$1" "$1" "$1" >"$2/$1.h"
  echo "int $1_v2(void) { return 7; }" | cc -shared -fPIC -x c - -Wl,-soname,"${3##*/}" -o "$3"
}
# One toolkit that is laid out as the HPC SDK's and as pip's at once.
sdk=$scratch/site-packages
root=$sdk/nvidia/cuda
lay_out "$root" include lib64
add_library own "$root/include" "$root/lib64/libown.so"
add_library own "$root/include" "$root/lib64/stubs/libown.so"
add_library stub "$root/include" "$root/lib64/stubs/libstub.so"
add_library blas "$sdk/math_libs/$release/include" "$sdk/math_libs/$release/lib64/libblas.so"
add_library wheel "$sdk/nvidia/wheel/include" "$sdk/nvidia/wheel/lib/libwheel.so.10"
add_library users "$scratch/users" "$scratch/users/libusers.so"
add_library preset "$scratch/preset" "$scratch/preset/libpreset.so"
echo 'class Only;' >"$root/include/classes.hpp"
rm -f "$root/include/nvml.h"
echo 'int nvmlInit(void);' >"$root/include/nvml.h"
echo 'int nvmlInit(void) { return 0; }' | cc -shared -fPIC -x c - -o "$root/lib64/stubs/libnvidia-ml.so"

start_project detect
cat >call.m4 <<'EOF'
AS_IF([test -n "$MANUAL_ONLY"], [AM_CONDITIONAL([HAVE_CUDA], [false])], [
EVERYARCH_CUDA([], [nvcc-optional])
EVERYARCH_CHECK_LIB([OWN], [own], [own.h], [own_call], [echo "own is there"], [], [-lm])
EVERYARCH_CHECK_LIB([NEWER], [own], [own.h], [own_newer_call], [], [echo "own is older"])
EVERYARCH_CHECK_LIB([STUB], [stub], [stub.h], [stub_call])
EVERYARCH_CHECK_LIB([BLAS], [blas], [blas.h], [blas_call])
EVERYARCH_CHECK_LIB([WHEEL], [absent], [absent.h], [absent_call], [], [EVERYARCH_CHECK_LIB([WHEEL], [wheel], [wheel.h], [wheel_call])])
EVERYARCH_CHECK_LIB([USERS], [users], [users.h], [users_call])
EVERYARCH_CHECK_LIB([PRESET], [preset], [preset.h], [preset_call])
EVERYARCH_CHECK_LIB([HEADERS], [], [classes.hpp])
EVERYARCH_GENCODE_SUBSET([PART], [90..])
AS_IF([test -n "$LACKS"], [EVERYARCH_DISABLE(["$LACKS", it's missing.])])
AS_IF([test -n "$NO_KERNELS"], [EVERYARCH_DISABLE([no atomics.], [nvcc])])
AS_IF([test "$NO_KERNELS" != last], [EVERYARCH_CUDA([], [], [echo found again])])])
EOF
cat >>Makefile.am <<'EOF'
bin_PROGRAMS = program
program_CPPFLAGS = $(BLAS_CPPFLAGS) $(WHEEL_CPPFLAGS)
program_LDADD = $(OWN_LIBS) $(BLAS_LIBS) $(WHEEL_LIBS)
EOF
printf '#include <%s.h>\n' own blas wheel >program.c
echo 'int main(void) { return own_call() + blas_call() + wheel_call() - 21; }' >>program.c
bootstrap

export CUDAARCHS='80;90'
configure() {
  CUDA_HOME=$root ./configure -C CFLAGS="-ansi -pedantic-errors" CPPFLAGS="-I$scratch/users" LDFLAGS="-L$scratch/users" \
    PRESET_CPPFLAGS="-I$scratch/preset" PRESET_LIBS="$scratch/preset/libpreset.so" "$@"
}
defines() { output DEFS | grep -o 'HAVE_[A-Z]*=' | sed 's/HAVE_//; s/=//' | sort -u | xargs; }
conditionals() { grep -o 'HAVE_[A-Z]*_TRUE"\]=""' config.status | cut -d_ -f2 | sort | xargs; }

succeeds configure
printed "own is there" "own is older" "NEWER: not found" "USERS: -lusers" "found again"
not_printed WARNING "WHEEL: not found"
equal "$(defines)" "BLAS CUDA HEADERS NVCC OWN PRESET STUB USERS WHEEL"
equal "$(conditionals)" "BLAS CUDA HEADERS NVCC OWN PART PRESET STUB USERS WHEEL"
equal "$(output OWN_LIBS)" "-L$root/lib64 -lown -Wl,-rpath,$root/lib64 -lm"
equal "$(output STUB_LIBS), $(output CUDA_NVML_LIBS)" "-L$root/lib64/stubs -lstub, -L$root/lib64/stubs -lnvidia-ml"
equal "$(output PRESET_CPPFLAGS) $(output PRESET_LIBS)" "-I$scratch/preset $scratch/preset/libpreset.so"
equal "$(output NEWER_CPPFLAGS)$(output NEWER_LIBS)$(output HEADERS_LIBS)" ""
equal "$(output CUDA_ROOT) $(output CUDA_MIN_ARCH) $(output CUDA_MAX_ARCH)" "$root 80 90"
succeeds make CFLAGS=
succeeds ./program

# Another option takes effect although the cache is the same.
succeeds configure --disable-rpath --with-cudart=shared
printed "to be found on the loader's own path"
! grep -e '_LIBS = .*rpath' Makefile || fail "a run path is left"

for call in last earlier; do
  succeeds configure NO_KERNELS=$call --with-cuda
  printed "this project cannot use nvcc: no atomics." "USERS: -lusers"
  not_printed Images:
  equal "$(defines), $(conditionals)" "BLAS CUDA HEADERS OWN PRESET STUB USERS WHEEL, BLAS CUDA HEADERS OWN PRESET STUB USERS WHEEL"
  equal "$(output FOUND)$(output CUDA_GENCODE)$(output CUDA_COMPILE)$(output CUDA_MAX_ARCH)$(output PART_GENCODE)" "cuda=yes nvcc=no"
done
stops configure NO_KERNELS=last --with-nvcc-gencode=90
printed "device code was asked for" "no atomics."

succeeds configure LACKS=libfoo
printed "this project cannot use CUDA: \"libfoo\", it's missing."
not_printed "found again"
equal "$(output FOUND)$(defines)$(conditionals)" "cuda=no nvcc=no"
equal "$(grep -E '^(CUDA[A-Z_]*|NVCC|[A-Z]*_(LIBS|CPPFLAGS|GENCODE)) = .' Makefile)" "" "outputs that are left"
stops configure LACKS=libfoo --with-cuda
printed "CUDA was asked for" libfoo
succeeds configure LACKS=libfoo --without-cuda
printed "switched off by --without-cuda" "own is older"
succeeds configure MANUAL_ONLY=yes
equal "$(defines)$(conditionals)" ""
