# shellcheck shell=sh disable=SC2016,SC2034,SC2154 # awk programs are quoted; configure shares the variables
# Chooses images and their compression, for configure. Part of the everyarch kit; BSD-3-Clause.

everyarch_need_architecture() { test "${everyarch_min_arch:-0}" -ge "$1" || everyarch_min_arch=$1; }

everyarch_choose_spec() {
  everyarch_from_environment=no
  if test "${with_nvcc_gencode+set}" = set; then
    everyarch_chosen_spec=$with_nvcc_gencode everyarch_spec_source=--with-nvcc-gencode
    return
  fi
  everyarch_keep_for_recheck "CUDAARCHS=${CUDAARCHS-}"
  everyarch_keep_for_recheck "NVCC_GENCODE=${NVCC_GENCODE-}"
  if test -n "${CUDAARCHS-}"; then
    everyarch_chosen_spec=$CUDAARCHS everyarch_spec_source=CUDAARCHS everyarch_from_environment=yes
  elif test -n "${NVCC_GENCODE-}"; then
    everyarch_chosen_spec=$NVCC_GENCODE everyarch_spec_source=NVCC_GENCODE everyarch_from_environment=yes
  elif test -n "$everyarch_default"; then
    everyarch_chosen_spec=default everyarch_spec_source="the project's default"
  else
    everyarch_chosen_spec=all everyarch_spec_source="the default"
  fi
}

# everyarch_run_planner SPEC WHOLE-PLAN: sets everyarch_record and everyarch_remarks.
everyarch_run_planner() {
  everyarch_record=$(
    everyarch_whole_plan=$2 everyarch_trimming=$everyarch_from_environment everyarch_cross_compiling=$cross_compiling
    export everyarch_whole_plan everyarch_trimming everyarch_cross_compiling
    export everyarch_default everyarch_min_arch everyarch_share_frontend
    everyarch_run gencode --nvcc="$everyarch_nvcc $NVCCFLAGS" --host="$host_cpu" --format=record -- "$1" 2>conftest.log
  )
  everyarch_status=$?
  everyarch_remarks=$(sed 's/^everyarch-gencode: \(warning: \)\{0,1\}//' conftest.log)
  return $everyarch_status
}

everyarch_recorded() { printf '%s\n' "$everyarch_record" | sed -n "s/^$1 //p"; }

everyarch_plan() {
  everyarch_choose_spec
  everyarch_checking "which device code to build"
  if ! everyarch_run_planner "$everyarch_chosen_spec" ""; then
    everyarch_result none
    case $everyarch_status:$everyarch_spec_source in
      3:the*) everyarch_give_up "$everyarch_remarks" || return ;;
      *) everyarch_error "$everyarch_spec_source: $everyarch_remarks" ;;
    esac
  fi
  test -z "$everyarch_subsets" || test "$CUDA_IMAGES" = "$(everyarch_recorded images)" ||
    everyarch_error "EVERYARCH_CUDA changed the plan after a subset was taken from it. In configure.ac, take subsets last."
  CUDA_GENCODE=$(everyarch_recorded flags)
  CUDA_IMAGES=$(everyarch_recorded images)
  everyarch_probe_gencode=$(everyarch_recorded probe)
  everyarch_coverage=$(everyarch_recorded gpu)
  everyarch_holes=$(everyarch_recorded hole)
  everyarch_result "$CUDA_IMAGES (from $everyarch_spec_source)"
  everyarch_for_each_line everyarch_warn "$everyarch_remarks"
}

everyarch_warn_of_holes() { everyarch_for_each_line everyarch_warn "$everyarch_holes"; }

everyarch_plan_subset() {
  everyarch_subset_gencode=
  test "$everyarch_have_nvcc" = yes || return 0
  everyarch_checking "which device code to build for $1"
  everyarch_run_planner "$2" "$CUDA_IMAGES" || everyarch_error "the SPEC of the subset $1: $everyarch_remarks"
  everyarch_subset_gencode=$(everyarch_recorded flags)
  everyarch_images=$(everyarch_recorded images)
  everyarch_result "${everyarch_images:-none}"
  everyarch_subsets="$everyarch_subsets$1: ${everyarch_images:-none}
"
}

everyarch_read_compression_option() {
  everyarch_asked_compression=$(everyarch_lower "${with_nvcc_compress:-auto}")
  case $everyarch_asked_compression in
    yes) everyarch_asked_compression=auto ;;
    auto | size | balance | speed | no) ;;
    *) everyarch_error "--with-nvcc-compress takes auto, size, balance, speed or no, not '$with_nvcc_compress'." ;;
  esac
}

everyarch_choose_compression() {
  everyarch_zstd_driver=550
  # Empty for a toolkit newer than the table, whose driver certainly reads zstd.
  everyarch_toolkit_driver=$($AWK -v release="${CUDA_VERSION%.*}.0" '$1 "" == release { print $3 }' \
    "$everyarch_kit/drivers.tsv")
  everyarch_zstd_raises_driver=no
  test "${everyarch_toolkit_driver:-$everyarch_zstd_driver}" -ge $everyarch_zstd_driver || everyarch_zstd_raises_driver=yes

  everyarch_compression=$everyarch_asked_compression
  if test "$everyarch_compression" = auto && test $everyarch_zstd_raises_driver = no &&
    everyarch_nvcc_accepts --compress-mode=size; then
    everyarch_compression=size
  fi

  # A mode alone leaves ordinary cubins raw.
  everyarch_compression_flags=-Xfatbin=-compress-all
  case $everyarch_compression in
    auto) ;;
    no) everyarch_compression_flags=--no-compress ;;
    *)
      everyarch_nvcc_accepts "--compress-mode=$everyarch_compression" ||
        everyarch_error "the nvcc of CUDA $CUDA_VERSION has no compression mode '$everyarch_compression'.
Use --with-nvcc-compress=auto, or a newer toolkit."
      everyarch_compression_flags="$everyarch_compression_flags --compress-mode=$everyarch_compression"
      ;;
  esac
}
