# shellcheck shell=sh disable=SC2034,SC2154 # configure sets and reads these variables
# Compiles and links against the toolkit, for configure; nothing built here is run.
# Part of the everyarch kit; BSD-3-Clause.

# Runs a command line whose quotes mean what they will mean to make's shell, expanding nothing.
# xargs only splits it, because it would hide the command's exit status.
everyarch_run_line() (
  everyarch_log "$1"
  everyarch_words=$(printf '%s\n' "$1" | xargs printf '%s\n') || exit 1
  set -f
  IFS='
'
  # shellcheck disable=SC2086 # split at newlines on purpose
  NVCC=$everyarch_nvcc CUDAHOSTCXX=$CUDAHOSTCXX CXX=$CXX env $everyarch_words
)

everyarch_run_nvcc() {
  everyarch_run_line "sh $(everyarch_quote "$everyarch_kit/compile") conftest.o --:cxx $CXX --:cxx $CUDAHOSTCXX \
--:host $CPPFLAGS $CXXFLAGS --:nvcc $NVCCFLAGS --:kit $everyarch_probe_gencode $everyarch_compression_flags $*"
}

everyarch_nvcc_accepts() { everyarch_run nvcc -- --dryrun -c conftest.cu "$@" >/dev/null 2>&1; }

# The three commands of AC_LANG([CUDA]).
everyarch_compile_probe() { test -n "$CUDA_GENCODE" && everyarch_run_nvcc --:source conftest.cu; }
everyarch_preprocess_probe() { test -n "$CUDA_GENCODE" && everyarch_run_nvcc --:preprocess conftest.cu && cat conftest.o; }
everyarch_link_probe() {
  # With -rdc the object needs a device link; without, that link is empty and harmless.
  everyarch_compile_probe && mv conftest.o conftest.cu.o && everyarch_run_nvcc --:device-link conftest.cu.o &&
    everyarch_run_line "$CXX -o conftest$ac_exeext $CXXFLAGS $LDFLAGS conftest.cu.o conftest.o $CUDA_LIBS $LIBS"
}

# everyarch_check NAME WHAT COMMAND...: the cache holds a success under all that it depended on,
# so neither a repair nor another toolkit meets a stale answer.
everyarch_check() {
  everyarch_checking "$2"
  everyarch_variable=everyarch_cv_$1_$(printf '%s\n' "$*" "$everyarch_toolkit_id" "$everyarch_nvcc" "$everyarch_probe_gencode" \
    "$everyarch_compression_flags" "$CC $CFLAGS $CXX $CXXFLAGS $CPPFLAGS $LDFLAGS $LIBS $NVCCFLAGS $CUDAHOSTCXX" \
    "${NVCC_PREPEND_FLAGS-} ${NVCC_APPEND_FLAGS-}" | cksum | tr -d ' ')
  shift 2
  if eval "test \"\${$everyarch_variable-}\" = yes"; then
    everyarch_result "(cached) yes"
  elif "$@" >conftest.log 2>&1; then
    eval "$everyarch_variable=yes"
    everyarch_result yes
  else
    everyarch_log "$(cat conftest.log)"
    everyarch_result no
    return 1
  fi
}

everyarch_complaint() { grep -v -e '^#\$ ' -e '^ *$' -e '^In file included' -e '^  *from ' conftest.log | head -n 6 | sed 's/^/  /'; }

everyarch_nvcc_failed() {
  if grep -i -e 'unsupported .* version' -e 'host compiler' -e 'unsupported .*compiler' conftest.log >/dev/null; then
    everyarch_newest_gcc=$(sed -n 's/.*gcc versions later than \([0-9][0-9]*\).*/\1/p' conftest.log | head -n 1)
    everyarch_remedy="Give nvcc a host compiler that it supports, as in CUDAHOSTCXX=g++-${everyarch_newest_gcc:-12}, or use another toolkit."
  elif grep "option 'std'" conftest.log >/dev/null; then
    everyarch_remedy="Give nvcc a C++ standard that it knows, as in NVCCFLAGS=-std=c++17."
  else
    everyarch_remedy="Check NVCC, NVCCFLAGS and CXXFLAGS, or name another toolkit with --with-cuda=DIR. See config.log."
  fi
  everyarch_give_up "$everyarch_nvcc $1:
$(everyarch_complaint)
$everyarch_remedy"
}

# everyarch_links HEADER STATEMENT LIBRARIES. Warnings are off: the user's are not meant for the toolkit's headers.
everyarch_links() {
  cat >conftest.c <<EOF
#include <cuda_runtime_api.h>
#include <$1>
#if CUDART_VERSION != ${CUDA_VERSION%.*} * 1000 + ${CUDA_VERSION#*.} * 10
#error "these headers are not those of CUDA $CUDA_VERSION"
#endif
int main(void) { return $2; }
EOF
  everyarch_run_line "$CC -o conftest$ac_exeext $CPPFLAGS $CUDA_CPPFLAGS $CFLAGS -w $LDFLAGS -Wl,--trace conftest.c $3 $LIBS" \
    >conftest.trace
}

# An -L in LDFLAGS comes first on every link line, and could bring another toolkit's runtime.
everyarch_links_own_runtime() {
  everyarch_links cuda_runtime_api.h '(int)cudaGetLastError()' "$1" || return
  everyarch_file=$(sed -n 's/^[^/]*\(\/[^()]*libcudart[^()]*\).*/\1/p' conftest.trace | head -n 1)
  cmp -s "$everyarch_file" "$everyarch_libdir/${everyarch_file##*/}" && return
  echo "the linker took $everyarch_file, which is from another toolkit"
  return 1
}

# A run path, unless the loader looks there anyway or the directory will not be there at run time.
everyarch_choose_run_path() {
  everyarch_run_path=
  case $cross_compiling:$everyarch_libdir in
    yes:* | *:/usr/lib | *:/usr/lib64 | *:/usr/lib/*-linux-gnu) ;;
    *) everyarch_run_path=$everyarch_libdir ;;
  esac
}

everyarch_name_runtimes() {
  CUDART_STATIC_LIBS='' CUDART_SHARED_LIBS=''
  test ! -f "$everyarch_libdir/libcudart_static.a" || CUDART_STATIC_LIBS="$CUDA_LDFLAGS -lcudart_static -ldl -lrt -lpthread"
  # pip's wheels have only the versioned name.
  for everyarch_file in "$everyarch_libdir"/libcudart.so*; do
    case $everyarch_file in
      *.so) CUDART_SHARED_LIBS="$CUDA_LDFLAGS -lcudart" ;;
      *[0-9]) CUDART_SHARED_LIBS="$CUDA_LDFLAGS -l:${everyarch_file##*/}" ;;
    esac
    break
  done
  everyarch_choose_run_path
  test -z "$CUDART_SHARED_LIBS" || CUDART_SHARED_LIBS="$CUDART_SHARED_LIBS${everyarch_run_path:+ -Wl,-rpath,$everyarch_run_path}"
  case $everyarch_cudart in
    static) everyarch_runtime=$CUDART_STATIC_LIBS everyarch_other_cudart=shared ;;
    shared) everyarch_runtime=$CUDART_SHARED_LIBS everyarch_other_cudart=static ;;
  esac
}

everyarch_probe_libraries() {
  everyarch_name_runtimes
  test -n "$everyarch_runtime" ||
    everyarch_give_up "$everyarch_libdir has no $everyarch_cudart CUDA runtime. Install it, or use --with-cudart=$everyarch_other_cudart." ||
    return
  everyarch_check runtime "whether the $everyarch_cudart runtime of CUDA $CUDA_VERSION links" \
    everyarch_links_own_runtime "$everyarch_runtime" ||
    everyarch_give_up "a program does not link with the runtime of the toolkit in $everyarch_root:
$(everyarch_complaint)
Check CPPFLAGS, CFLAGS and LDFLAGS, for other toolkits too, or name one with --with-cuda=DIR. See config.log." || return
  # Automake links a target that has no C++ source with the C compiler, and nvcc's output is C++.
  CUDA_LIBS="$everyarch_runtime -lstdc++ -lm"
  # For kernels that launch kernels; nothing is taken from it otherwise.
  test ! -f "$everyarch_libdir/libcudadevrt.a" || CUDA_LIBS="$CUDA_LDFLAGS -lcudadevrt ${CUDA_LIBS#"$CUDA_LDFLAGS "}"

  everyarch_stubs=
  test ! -d "$everyarch_libdir/stubs" || everyarch_stubs="-L$everyarch_libdir/stubs "
  if everyarch_check driver "for the CUDA driver library" everyarch_links cuda.h '(int)cuInit(0)' "$everyarch_stubs-lcuda"; then
    everyarch_have_driver=yes CUDA_DRIVER_LIBS=$everyarch_stubs-lcuda
  fi
  if everyarch_check nvml "for NVML" everyarch_links nvml.h '(int)nvmlInit()' "$everyarch_stubs-lnvidia-ml"; then
    everyarch_have_nvml=yes CUDA_NVML_LIBS=$everyarch_stubs-lnvidia-ml
  fi
}

# A dry run passes with a host compiler that is too new, so this has to be real.
everyarch_builds_kernel() {
  cat >conftest.cu <<'EOF'
__global__ void everyarch_probe(int *out);
__global__ void everyarch_probe(int *out) { *out = 1; }
int main() {
  everyarch_probe<<<1, 1>>>(0);
  return cudaGetLastError();
}
EOF
  everyarch_link_probe
}

everyarch_probe_nvcc() {
  everyarch_check nvcc "whether nvcc compiles and links a kernel" everyarch_builds_kernel "$CUDA_LIBS" ||
    everyarch_nvcc_failed "cannot build a kernel" || return
  rm -f conftest.cu conftest.o conftest.cu.o "conftest$ac_exeext"
  everyarch_nvcc_features=
  ! everyarch_nvcc_accepts --frandom-seed=1 || everyarch_nvcc_features=seed
  ! MAKEFLAGS='' everyarch_nvcc_accepts --jobserver || everyarch_nvcc_features="$everyarch_nvcc_features jobserver"
}
