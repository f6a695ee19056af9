# shellcheck shell=sh disable=SC2016,SC2034,SC2154 # awk programs are quoted; configure shares the variables
# Finds one toolkit and its directories, for configure. Part of the everyarch kit; BSD-3-Clause.

# Runs a script of the kit with the compilers that configure has chosen.
everyarch_run() {
  everyarch_script=$1
  shift
  NVCC=$everyarch_nvcc CUDAHOSTCXX=$CUDAHOSTCXX CXX=$CXX AWK=$AWK sh "$everyarch_kit/$everyarch_script" "$@"
}

everyarch_command_for() {
  case $1 in
    *[!A-Za-z0-9_./+:@=-]*) everyarch_quote "$1" ;;
    *) printf '%s\n' "$1" ;;
  esac
}

everyarch_header_directory() {
  for everyarch_directory in "$1/targets/$host_cpu-linux/include" "$1/include" "$1"/targets/*/include; do
    test -f "$everyarch_directory/cuda_runtime_api.h" && return
  done
  return 1
}

# Whether a path can stand unquoted in a shell command, a makefile, a run path and a .la file.
everyarch_is_plain() { test -z "$(printf '%s/' "$1" | LC_ALL=C tr -d 'A-Za-z0-9_./+@~\200-\377-' | tr '\n' ' ')"; }

# Prints a directory's real name, unless only the name that it was reached by is plain.
everyarch_name_of() (
  everyarch_real=$(cd -P "$1" 2>/dev/null && pwd -P) || exit
  if ! everyarch_is_plain "$everyarch_real" && cd "$1" 2>/dev/null && test "$(pwd -P)" = "$everyarch_real" &&
    everyarch_is_plain "$PWD"; then
    everyarch_real=$PWD
  fi
  printf '%s\n' "$everyarch_real"
)

# A link of our own would be in the build tree, which installed files must not name.
everyarch_require_plain() {
  everyarch_is_plain "$1" || everyarch_error "the toolkit's directory $1
has a space or another character that Libtool and make cannot quote. Give the toolkit a plain path that
will stay, as with ln -s $(everyarch_quote "$everyarch_root") LINK, and configure --with-cuda=LINK.
To do without it, configure --without-cuda."
}

everyarch_try_root() {
  everyarch_source=$1
  if test -x "$2/bin/nvcc"; then
    everyarch_root=$(everyarch_name_of "$2")
    everyarch_nvcc=$(everyarch_command_for "$everyarch_root/bin/nvcc")
  elif test "$everyarch_nvcc_optional" = yes && everyarch_header_directory "$2"; then
    everyarch_root=$(everyarch_name_of "$2")
  else
    return 1
  fi
}

everyarch_try_variable() {
  test -n "$2" || return
  everyarch_try_root "$1" "$2" && return
  everyarch_stale_variable="$1 is '$2', which has no bin/nvcc."
  everyarch_warn "$everyarch_stale_variable Looking elsewhere."
  return 1
}

everyarch_try_path() {
  everyarch_program=$(command -v nvcc) || return
  everyarch_source=PATH
  # A recheck has to come back to this program, which may be a wrapper that adds something.
  case $everyarch_program in /?*/bin/nvcc) everyarch_wrapper_root=${everyarch_program%/bin/nvcc} ;; esac
  everyarch_nvcc=$(everyarch_command_for "$everyarch_program")
  everyarch_root_of_nvcc
}

everyarch_try_usual_prefixes() {
  everyarch_prefixes=${everyarch_usual_prefixes-$(
    printf '%s\n' /usr/local/cuda /opt/cuda
    printf '%s\n' /usr/local/cuda-* /opt/nvidia/hpc_sdk/Linux_*/*/cuda/[0-9]* | sort -rV
    echo /usr
  )}
  for everyarch_prefix in $everyarch_prefixes; do
    everyarch_try_root "the usual prefixes" "$everyarch_prefix" && return
  done
  return 1
}

# Launchers, wrapper scripts and symlinks all hide where nvcc lives, so nvcc is asked.
everyarch_home_of_nvcc() {
  everyarch_directory=$(everyarch_run nvcc -- --dryrun -c conftest.cu 2>&1 | sed -n 's/^#\$ _HERE_=//p')
  test -n "$everyarch_directory" && everyarch_name_of "$everyarch_directory/.."
}

everyarch_root_of_nvcc() {
  everyarch_root=$(everyarch_home_of_nvcc) || everyarch_root=$everyarch_nvcc
}

everyarch_use_named_nvcc() {
  case ${everyarch_user_nvcc%% -*} in
    /* | *" /"* | *[\"\']/*) ;;
    */*) everyarch_error "NVCC ($everyarch_user_nvcc) is a relative path, which would fail in subdirectories. Make it absolute." ;;
  esac
  everyarch_expected=
  test -z "$everyarch_nvcc" || everyarch_expected=$(everyarch_home_of_nvcc)
  everyarch_source=NVCC
  everyarch_nvcc=$everyarch_user_nvcc
  test ! -f "$everyarch_nvcc" || everyarch_nvcc=$(everyarch_command_for "$everyarch_nvcc")
  everyarch_root_of_nvcc
  # An nvcc that does not run is reported by the next step, in its own words.
  test -n "$1" && test "$everyarch_root" != "$everyarch_nvcc" || return 0
  case $(cd "$everyarch_root" && pwd -P)/ in
    "$(cd "${everyarch_expected:-/}" && pwd -P)/" | "$(cd "$1" 2>/dev/null && pwd -P || echo "$1")"/*) ;;
    *) everyarch_error "NVCC ($everyarch_user_nvcc) belongs to the toolkit in $everyarch_root, outside --with-cuda=$1.
Unset NVCC, or leave out the directory." ;;
  esac
}

everyarch_find_toolkit() {
  everyarch_root='' everyarch_wrapper_root='' everyarch_nvcc='' everyarch_stale_variable=''
  case ${with_cuda-} in
    yes | '') everyarch_asked_root= ;;
    \~/*) everyarch_asked_root=$HOME${with_cuda#\~} ;;
    *) everyarch_asked_root=$with_cuda ;;
  esac

  test -z "$everyarch_asked_root" || everyarch_try_root --with-cuda "$everyarch_asked_root"
  if test -n "$everyarch_user_nvcc"; then
    everyarch_use_named_nvcc "$everyarch_asked_root"
  elif test -z "$everyarch_asked_root"; then
    everyarch_try_variable CUDA_HOME "${CUDA_HOME-}" || everyarch_try_variable CUDA_PATH "${CUDA_PATH-}" ||
      everyarch_try_path || everyarch_try_usual_prefixes
  fi

  everyarch_checking "for a CUDA toolkit"
  if test -n "$everyarch_root"; then
    everyarch_result "$everyarch_root (from $everyarch_source)"
    return
  fi
  everyarch_result no
  test -z "$everyarch_asked_root" ||
    everyarch_give_up "--with-cuda=$everyarch_asked_root has no bin/nvcc. Name the toolkit's top directory, such as /usr/local/cuda." ||
    return
  everyarch_give_up "no toolkit was found in CUDA_HOME, CUDA_PATH, PATH or the usual prefixes.
Install one, or name it with --with-cuda=DIR."
}

# The directories after -I, -isystem or -L on one line of the dry run, one a line.
everyarch_dry_run_directories() {
  sed -n "s/^#\\\$ $1=//p" conftest.log | xargs printf '%s\n' | sed -e '/^-isystem$/d' -e 's/^-[IL]//' -e '/^$/d'
}

everyarch_ask_for_directories() {
  everyarch_run_nvcc --dryrun --:source conftest.cu >conftest.log 2>&1
  case $? in
    0) ;;
    2) everyarch_error "$(sed 's/^everyarch: //' conftest.log)" ;;
    *)
      everyarch_nvcc_failed "does not run"
      # A mistake in what is meant for nvcc alone is an error even if the toolkit would fail later.
      # shellcheck disable=SC2086 # a list of names
      (unset $everyarch_nvcc_variables CUDAHOSTCXX NVCC_CCBIN && everyarch_run_nvcc --dryrun --:source conftest.cu) >/dev/null 2>&1 &&
        everyarch_blame "$everyarch_nvcc_variables CUDAHOSTCXX"
      return 1
      ;;
  esac
  everyarch_version_text=$(everyarch_run nvcc -- --version)
  CUDA_VERSION=$(printf '%s\n' "$everyarch_version_text" | sed -n 's/.*release \([0-9]*\.[0-9]*\),.*/\1/p')
  test -n "$CUDA_VERSION" ||
    everyarch_give_up "$everyarch_nvcc --version names no CUDA release. Set NVCC to NVIDIA's nvcc." || return
  everyarch_header_directories=$(everyarch_dry_run_directories INCLUDES; everyarch_dry_run_directories SYSTEM_INCLUDES)
  everyarch_library_directories=$(everyarch_dry_run_directories LIBRARIES)
  everyarch_host_compiler=$(sed -n 's/^#\$ \([^ ]*\) .* -E .*/\1/p' conftest.log | head -n 1 | tr -d '"')
  case ${CUDAHOSTCXX:+set}:" $NVCCFLAGS ${NVCC_PREPEND_FLAGS-} ${NVCC_APPEND_FLAGS-}" in
    set:*" -ccbin"* | set:*" --compiler-bindir"*)
      everyarch_warn "a -ccbin among nvcc's flags makes $everyarch_host_compiler its host compiler, and not $CUDAHOSTCXX."
      ;;
  esac
}

# Starts from the directory that everyarch_header_directory found.
everyarch_look_for_directories() {
  everyarch_version_text=$($AWK '$1 == "#define" && $2 == "CUDART_VERSION" { print int($3 / 1000) "." $3 % 1000 / 10 }' \
    "$everyarch_directory/cuda_runtime_api.h")
  CUDA_VERSION=$everyarch_version_text
  everyarch_header_directories=$(printf '%s\n' "$everyarch_directory" "$everyarch_directory/cccl")
  everyarch_library_directories=$(printf '%s\n' "${everyarch_directory%/*}/lib64" "$everyarch_root/lib/$($CC -print-multiarch 2>/dev/null)")
}

everyarch_use_directory() { everyarch_directory=$(everyarch_name_of "$1") && everyarch_require_plain "$everyarch_directory"; }

everyarch_add_header_directory() {
  everyarch_use_directory "$1" || return 0
  test "$everyarch_directory" = /usr/include || CUDA_CPPFLAGS="$CUDA_CPPFLAGS${CUDA_CPPFLAGS:+ }-I$everyarch_directory"
}

# pip's wheels have lib where nvcc says lib64.
everyarch_try_library_directory() {
  for everyarch_candidate in "$1" "${1%64}"; do
    for everyarch_file in "$everyarch_candidate"/libcudart_static.a "$everyarch_candidate"/libcudart.so*; do
      test -z "$everyarch_libdir" && test -f "$everyarch_file" && everyarch_use_directory "$everyarch_candidate" &&
        everyarch_libdir=$everyarch_directory
    done
  done
}

everyarch_for_each_line() {
  while IFS= read -r everyarch_line; do
    test -z "$everyarch_line" || "$1" "$everyarch_line"
  done <<EOF
$2
EOF
}

everyarch_find_directories() {
  CUDA_CPPFLAGS='' everyarch_libdir='' everyarch_probe_gencode=''
  # Before nvcc runs, since it pastes its own path into shell commands.
  test ! -d "$everyarch_root" || everyarch_require_plain "$everyarch_root"
  everyarch_problem="the toolkit in $everyarch_root has no bin/nvcc. Install nvcc there, or name another with --with-cuda=DIR."
  if test -z "$everyarch_nvcc" || ! everyarch_ask_for_directories; then
    test "$everyarch_nvcc_optional" = yes || return
    if ! everyarch_header_directory "$everyarch_root"; then
      # Debian keeps nvcc under /usr/lib, and the rest in /usr.
      everyarch_header_directory "${everyarch_root%/lib/*}" || return
      everyarch_root=${everyarch_root%/lib/*}
    fi
    everyarch_nvcc=
    everyarch_look_for_directories
  fi
  everyarch_for_each_line everyarch_add_header_directory "$everyarch_header_directories"
  everyarch_for_each_line everyarch_try_library_directory "$everyarch_library_directories"
  test -n "$everyarch_libdir" ||
    everyarch_give_up "the toolkit in $everyarch_root has no libcudart. Install its runtime's development package, or name another with --with-cuda=DIR." ||
    return
  CUDA_LDFLAGS=-L$everyarch_libdir
  everyarch_toolkit_id=$(printf '%s\n' "$everyarch_version_text" "$CUDA_CPPFLAGS" "$CUDA_LDFLAGS" | cksum | tr -d ' ')
}
