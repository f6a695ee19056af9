#!/bin/sh
# Every row of spec.tsv; on the real toolkit where it is the row's, else on a stand-in.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
release=
[ -z "$nvcc" ] || use_real_toolkit

tab=$(printf '\t')
grep -v '^#' "$top_srcdir/test/kit/spec.tsv" >rows
while IFS=$tab read -r where spec expected; do
  case $where in *' '*) host=${where#* } ;; *) host=x86_64 ;; esac
  set -- plan "${where% *}" --host="$host" --format=images
  [ "${where% *}" != "$release" ] || set -- "$@" --nvcc=nvcc
  case $expected in
    ERROR*)
      fails "$@" "$spec"
      equal $status 2
      echo "${expected#ERROR }" | tr '|' '\n' | while read -r text; do printed "$text"; done
      ;;
    *)
      succeeds "$@" "$spec"
      equal "$(cat out)" "$expected" "$spec on $where"
      ;;
  esac
done <rows
[ ! -e x ] || fail "a SPEC was run"

equal "$(plan 13.0 sm_80,90)" \
  "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90,code=compute_90"
equal "$(plan 13.0 --format cmake 90a 120)" "90a-real;120-real;120-virtual"
equal "$(CUDAARCHS=8.0 NVCC_GENCODE=9.0 plan 13.0 --format=images)" sm_80
equal "$(CUDAARCHS='' NVCC_GENCODE=9.0 plan 13.0 --format=images)" sm_90
fails plan 13.0 --format=json
printed "'json' is no format"

# The stand-in looks for nvcc's device query here.
fails plan 13.0 native
printed "'native' found no GPU"
succeeds plan 13.0 --format=images auto
printed "so it means all" "sm_75 sm_80"
printf '#!/bin/sh\nprintf 90,80\n' >__nvcc_device_query
chmod +x __nvcc_device_query
equal "$(plan 13.0 --format=images native) $(plan 13.0 --format=images auto)" "sm_80 sm_90 sm_80 sm_90"
