# shellcheck shell=sh disable=SC2013,SC2154 # names are words; test/lib.sh sets the variables
# Gives each shell test the same surroundings on every machine. test/lib.sh sources it.

# A variable reaches a test only if it is named here.
forget_environment() {
  for name in $(awk 'BEGIN { for (name in ENVIRON) if (name ~ /^[A-Za-z_][A-Za-z0-9_]+$/) print name }'); do
    case $name in
      # From make check and test/kit/matrix.
      top_srcdir | top_builddir | nvcc | planned_images | compiled_kernels | mpiexec | build_* | test_shell | test_awk) ;;
      # Where this machine keeps programs and libraries. A cluster's modules set these.
      PATH | HOME | PWD | TMPDIR | LD_LIBRARY_PATH | LIBRARY_PATH | CPATH | C_INCLUDE_PATH | CPLUS_INCLUDE_PATH) ;;
      PKG_CONFIG_PATH | ACLOCAL_PATH | PERL5LIB | PYTHONPATH | PYENV_ROOT | OPAL_PREFIX | I_MPI_ROOT | SLURM_*) ;;
      # Requests to the tests themselves, and which GPUs they may use.
      EVERYARCH | EVERYARCH_* | CUDA_VISIBLE_DEVICES | CUDA_DISABLE_PTX_JIT) ;;
      *) command unset "$name" 2>/dev/null || : ;;
    esac
  done
}

# own_program NAME LINE: from now on, the command NAME runs this line of shell.
own_program() {
  mkdir -p "$own_programs"
  printf '#!/bin/sh\n%s\n' "$2" >"$own_programs/$1"
  chmod +x "$own_programs/$1"
  hash -r
}

# shellcheck disable=SC2086 # nvcc may come with arguments
nvcc_accepts_compiler() { $nvcc -M -x cu /dev/null >/dev/null 2>&1; }

# The tests' own projects are compiled by gcc and g++, which nvcc uses unless told otherwise. Where nvcc refuses
# those, as it does a GCC that is too new, their names are made to lead to the compilers of the build.
use_compilers_that_nvcc_accepts() {
  [ "${build_host_cxx:-g++}" != g++ ] && ! nvcc_accepts_compiler || return 0
  outside="PATH=\${PATH#*'$own_programs':}"
  for name in g++ c++; do own_program $name "$outside exec $build_host_cxx \"\$@\""; done
  for name in gcc cc; do
    own_program $name "case \" \$* \" in *' -x c++ '*) exec g++ \"\$@\" ;; esac; $outside exec ${build_cc%% -*} \"\$@\""
  done
  nvcc_accepts_compiler || skip "without further flags, nvcc accepts neither gcc nor $build_host_cxx"
}

# Another toolkit's cuobjdump may not read what this one writes. Some toolkits come without one.
use_cuobjdump_of_toolkit() {
  for program in "$1/bin/cuobjdump" "$top_builddir"/python/lib/*/site-packages/nvidia/*/bin/cuobjdump; do
    [ ! -x "$program" ] || { own_program cuobjdump "exec '$program' \"\$@\"" && return; }
  done
}

forget_environment
export LC_ALL=C CONFIG_SITE=/dev/null PYTHONDONTWRITEBYTECODE=1
# A sanitiser would otherwise exit with 1, which a test could take for the refusal that it expects.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
[ -z "${test_shell-}" ] || export CONFIG_SHELL="$test_shell" AWK="$test_awk"
umask 022
exec </dev/null
