# shellcheck shell=sh disable=SC2154 # configure sets these variables
# EVERYARCH_SUMMARY. Part of the everyarch kit; BSD-3-Clause.

# everyarch_row LABEL TEXT: later lines of TEXT line up under its first.
everyarch_row() {
  printf '  %-15s' "$1"
  printf '%s\n' "$2" | sed -e '/^$/d' -e '2,$s/^/                 /'
}

everyarch_describe_compression() {
  case $everyarch_compression in
    no) echo "none" ;;
    auto) echo "nvcc's default codec, on cubins too" ;;
    speed) echo "speed (LZ4)" ;;
    *) echo "$everyarch_compression (zstd)" ;;
  esac
}

everyarch_describe_driver() {
  case $everyarch_compression:$everyarch_zstd_raises_driver:$everyarch_toolkit_driver in
    size:yes:* | balance:yes:*)
      echo "$everyarch_zstd_driver or newer, raised from $everyarch_toolkit_driver by --with-nvcc-compress=$everyarch_compression"
      ;;
    *:) echo "one for CUDA ${CUDA_VERSION%.*}.0 or newer" ;;
    *) echo "$everyarch_toolkit_driver or newer" ;;
  esac
}

everyarch_describe_spec() {
  everyarch_text=$everyarch_chosen_spec
  test "$everyarch_text" != default || everyarch_text=${everyarch_default:-all}
  printf '%s' "$everyarch_text" | tr -s '\t\r\n ' ' ' | sed 's/^\(.\{200\}\).*/\1.../'
}

everyarch_print_device_code() {
  everyarch_text=$(everyarch_describe_spec)
  everyarch_row "Host compiler:" "$everyarch_host_compiler"
  everyarch_row Architectures: "$everyarch_text (from $everyarch_spec_source)"
  everyarch_row Images: "$(printf '%s\n' "$CUDA_IMAGES" | fold -s -w 80)"
  test -z "$everyarch_subsets" || everyarch_row Subsets: "$everyarch_subsets"
  everyarch_row Compression: "$(everyarch_describe_compression)"
  everyarch_row "Driver needed:" "$(everyarch_describe_driver)"
  everyarch_row GPUs: "$everyarch_coverage"
  test -z "$everyarch_holes" || everyarch_row Holes: "$everyarch_holes"
  test "$(everyarch_lower "$everyarch_text")" != all ||
    everyarch_row "Faster build:" "for one GPU only, add --with-nvcc-gencode=native or its number, as in =${CUDA_IMAGES##*_}"
}

everyarch_print_summary() {
  printf '\nCUDA\n'
  if test "$everyarch_have_cuda" = no; then
    everyarch_row Toolkit: "none, so no device code is built
$everyarch_problem"
  else
    everyarch_row Toolkit: "$CUDA_VERSION in $everyarch_root (from $everyarch_source)"
    case $everyarch_cudart:$everyarch_run_path in
      static:*) everyarch_row Runtime: static ;;
      shared:) everyarch_row Runtime: "shared, to be found on the loader's own path" ;;
      *) everyarch_row Runtime: "shared, with the run path $everyarch_run_path" ;;
    esac
    if test "$everyarch_have_nvcc" = yes; then
      everyarch_print_device_code
    else
      everyarch_row "Device code:" "none
$everyarch_problem"
    fi
  fi
  echo
}
