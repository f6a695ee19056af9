# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154 # configure shares the variables; trials use subshells
# The steps of EVERYARCH_CUDA, as configure runs them. Part of the everyarch kit; BSD-3-Clause.
#
# A step that finds the toolkit wanting sets everyarch_problem and fails, and what follows depends
# on whether anyone asked for CUDA. A mistake of the user's always stops configure: before it goes
# on without a toolkit, it makes sure that the toolkit fails without the user's settings too.

# shellcheck source=m4/everyarch/find.sh
. "$everyarch_kit/find.sh"
# shellcheck source=m4/everyarch/plan.sh
. "$everyarch_kit/plan.sh"
# shellcheck source=m4/everyarch/probe.sh
. "$everyarch_kit/probe.sh"
# shellcheck source=m4/everyarch/summary.sh
. "$everyarch_kit/summary.sh"

everyarch_clear_device_code() {
  everyarch_have_nvcc=no
  CUDA_GENCODE='' CUDA_IMAGES='' everyarch_compression_flags='' everyarch_nvcc_features='' everyarch_probe_gencode=''
}

everyarch_clear_toolkit() {
  everyarch_clear_device_code
  everyarch_have_cuda=no everyarch_have_driver=no everyarch_have_nvml=no
  CUDA_VERSION='' CUDA_CPPFLAGS='' CUDA_LDFLAGS='' CUDA_LIBS='' everyarch_toolkit_id=''
  CUDART_STATIC_LIBS='' CUDART_SHARED_LIBS='' CUDA_DRIVER_LIBS='' CUDA_NVML_LIBS=''
}

everyarch_lower() { printf '%s\n' "$1" | tr ABCDEFGHIJKLMNOPQRSTUVWXYZ abcdefghijklmnopqrstuvwxyz | tr -d ' \t\r'; }
everyarch_quote() { printf '%s\n' "$1" | sed -e "s/'/'\\\\''/g" -e "1s/^/'/" -e "\$s/\$/'/"; }
everyarch_give_up() { everyarch_problem=$1 && return 1; }

# config.status --recheck runs in whatever environment make has, so answers taken from this one are handed on.
everyarch_keep_for_recheck() {
  everyarch_argument=$(everyarch_quote "$(printf '%s' "$1" | tr '\r\n' '  ')")
  case $ac_configure_args in
    *"$everyarch_argument"*) ;;
    *) ac_configure_args="$ac_configure_args $everyarch_argument" ;;
  esac
}

everyarch_is_new_enough() {
  $AWK -v have="$CUDA_VERSION" -v need="$everyarch_min_version" 'BEGIN {
    split(have, h, "."); split(need, n, ".")
    exit !(h[1] * 1000 + h[2] >= n[1] * 1000 + n[2]) }' ||
    everyarch_give_up "CUDA $CUDA_VERSION in $everyarch_root is older than the $everyarch_min_version that this project needs.
Name a newer toolkit with --with-cuda=DIR."
}

everyarch_choose_runtime() {
  everyarch_cudart=$(everyarch_lower "${with_cudart:-$everyarch_default_cudart}")
  case $everyarch_cudart in
    static | shared) ;;
    *) everyarch_error "--with-cudart takes static or shared, not '$with_cudart'." ;;
  esac
}

everyarch_device_code_was_asked_for() {
  test "${with_nvcc_gencode+set}" = set || test "${with_nvcc_compress:-no}" != no || test -n "$everyarch_user_nvcc"
}

everyarch_toolkit_was_asked_for() {
  case $ac_configure_args in *"'CUDA_HOME="[!\']* | *"'CUDA_PATH="[!\']*) return 0 ;; esac
  test "${with_cuda+set}" = set || test -n "${with_cudart-}" || everyarch_device_code_was_asked_for
}

# everyarch_works_without VARIABLES LAST-STEP: sets the toolkit up again, unseen and with no effect.
everyarch_works_without() (
  everyarch_log "trying the toolkit again without $1"
  for everyarch_function in checking result warn; do eval "everyarch_$everyarch_function() { :; }"; done
  # shellcheck disable=SC2086 # a list of names
  unset $1
  CC=${CC:-gcc} CXX=${CXX:-g++}
  CC=${CC%% -*} CXX=${CXX%% -*} CUDAHOSTCXX=${CUDAHOSTCXX%% -*}
  { everyarch_find_toolkit && everyarch_find_directories && everyarch_probe_libraries && "$2"; } 2>/dev/null
)

# everyarch_blame VARIABLES
everyarch_blame() {
  everyarch_names=
  for everyarch_name in $1; do
    eval "test -z \"\${$everyarch_name-}\"" || everyarch_names="$everyarch_names${everyarch_names:+, }$everyarch_name"
  done
  everyarch_error "$everyarch_problem
The toolkit does not fail like this by itself. The cause is in one of these: $everyarch_names.
Correct it, or configure --without-cuda."
}

# everyarch_rule_out_mistakes LAST-STEP: stops configure unless the toolkit itself is what fails.
everyarch_rule_out_mistakes() {
  test -z "$everyarch_stale_variable" || everyarch_error "$everyarch_stale_variable
Set it to the toolkit's top directory, unset it, or configure --without-cuda. Elsewhere, $everyarch_problem"
  for everyarch_name in $(test "$enable_option_checking" = no || printf '%s\n' "$ac_unrecognized_opts" | tr , ' '); do
    case $everyarch_name in
      --with-*cuda* | --with-*nvcc* | --enable-*cuda*)
        everyarch_error "$everyarch_problem
$everyarch_name is no option of this project. See ./configure --help, or configure --without-cuda."
        ;;
    esac
  done
  test -n "$everyarch_root" || return 0
  everyarch_flags="$everyarch_nvcc_variables CPPFLAGS CFLAGS CXXFLAGS LDFLAGS LIBS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH"
  everyarch_compilers="CUDAHOSTCXX NVCC_CCBIN"
  test "$cross_compiling" = yes || everyarch_compilers="$everyarch_compilers CC CXX"
  # The user's compilers are kept at first, since the toolkit may refuse the system's.
  if everyarch_works_without "$everyarch_flags" "$1"; then
    everyarch_blame "$everyarch_flags CC CXX CUDAHOSTCXX"
  elif everyarch_works_without "$everyarch_flags $everyarch_compilers" "$1"; then
    everyarch_blame "$everyarch_compilers"
  fi
}

everyarch_set_up_device_code() {
  test -n "$everyarch_nvcc" && everyarch_is_new_enough && everyarch_plan && everyarch_choose_compression && everyarch_probe_nvcc || return
  everyarch_have_nvcc=yes
  NVCC=${everyarch_user_nvcc:-$everyarch_nvcc}
  everyarch_warn_of_holes
}

everyarch_set_up_toolkit() {
  everyarch_find_toolkit && everyarch_find_directories && everyarch_probe_libraries || return
  if ! everyarch_set_up_device_code; then
    test "$everyarch_nvcc_optional" = yes && ! everyarch_device_code_was_asked_for || return
    everyarch_rule_out_mistakes everyarch_set_up_device_code
    everyarch_warn "$everyarch_problem
Building with CUDA's libraries, but without device code."
    everyarch_clear_device_code
  fi
  everyarch_have_cuda=yes
  case $everyarch_source in
    --with-cuda | NVCC) ;;
    *) everyarch_keep_for_recheck "--with-cuda=${everyarch_wrapper_root:-$everyarch_root}" ;;
  esac
}

everyarch_configure_cuda() {
  everyarch_found=no
  if test "${with_cuda-}" = no; then
    test "$everyarch_required" = no || everyarch_error "this project needs CUDA. Leave out --without-cuda."
    test "${with_nvcc_gencode+set}" != set || everyarch_warn "--with-nvcc-gencode has no effect with --without-cuda."
    everyarch_problem="switched off by --without-cuda."
    return
  fi
  # A further call that wants more than the toolkit has must not take it from the first.
  if test $everyarch_have_nvcc = yes && ! everyarch_is_new_enough; then
    test "$everyarch_required" = no || everyarch_error "$everyarch_problem"
    return
  fi

  everyarch_choose_runtime
  everyarch_read_compression_option
  if everyarch_set_up_toolkit; then
    everyarch_found=yes
    return
  fi
  if test "$everyarch_required" = yes || test $everyarch_have_cuda = yes || everyarch_toolkit_was_asked_for; then
    everyarch_error "$everyarch_problem"
  elif test "$everyarch_nvcc_optional" = yes; then
    everyarch_rule_out_mistakes true
  else
    everyarch_rule_out_mistakes everyarch_set_up_device_code
  fi
  test -z "$everyarch_root" || everyarch_warn "$everyarch_problem
Building without CUDA."
  everyarch_clear_toolkit
}

everyarch_clear_toolkit
everyarch_user_nvcc=${NVCC-}
# What nvcc is given, or reads from its environment.
everyarch_nvcc_variables="NVCCFLAGS NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS PTXAS_FLAGS CUDAFE_FLAGS INCLUDES LIBRARIES TMPDIR"
everyarch_nvcc_optional=no everyarch_share_frontend=no everyarch_default_cudart=static
everyarch_default='' everyarch_min_arch='' everyarch_subsets=''
everyarch_problem="this configuration does not use it."
CUDAHOSTCXX=${CUDAHOSTCXX:-${NVCC_CCBIN-}}
test -z "${NVCC_CCBIN-}" || everyarch_keep_for_recheck "NVCC_CCBIN=$NVCC_CCBIN"
