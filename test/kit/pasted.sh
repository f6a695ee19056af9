#!/bin/sh
# A SPEC as people paste it gives the plan of a clean one, and is only ever text.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"

# same_as CLEAN FORMAT...: each FORMAT is a SPEC in printf's notation.
same_as() {
  clean=$(plan 13.0 "$1")
  shift
  for format; do
    # shellcheck disable=SC2059
    equal "$(plan 13.0 "$(printf -- "$format")" 2>&1)" "$clean" "$format"
  done
}

same_as 80,86,90 '"80;86;90"' "'80 86 90'" '"80","86","90"' '80\r\n86\r\n90\r\n' '\t80,\t86,\t90' '90;80;86;80;90' \
  '80 \\\n  86 \\\r\n  90' '80\\;86\\;90' '\342\200\23480;86;90\342\200\235' '\357\273\27780\302\24086 90' '\\"80;86;90\\"'
same_as 8.0,9.0+ptx,ampere 'AMPERE 9.0+PTX SM_80' '9.0+Ptx;Ampere;8.0;ampere'
same_as 'arch=compute_80,code=[sm_80,sm_86]' \
  '-gencode=arch=compute_80,code=\\"sm_80,sm_86\\"' "-gencode arch=compute_80,code='\"sm_86,sm_80\"'" \
  '"-gencode" "arch=compute_80,code=[sm_80, sm_86]"' '--generate-code="arch=compute_80,code=\\[sm_80,sm_86\\]"' \
  '-gencode=arch=compute_80,code=sm_86 \\\r\n\t-GENCODE\tARCH=COMPUTE_80,CODE=SM_80' \
  '"-gencode=arch=compute_80,code=sm_80";"-gencode=arch=compute_80,code=sm_86"'

touch 80
# shellcheck disable=SC2016 # must stay unexpanded
for spec in '8?' '`touch x`' '$(touch x)' '80>x' '-arch=$(touch x)' 'arch=compute_80,code=sm_80|touch' '%s%n' '80&'; do
  fails plan 13.0 "$spec"
  equal $status 2
  printed "'${spec%% *}'"
done
[ ! -e x ] || fail "a SPEC was run"
fails plan 13.0 "$(printf '\033[2J80')"
printed "'?[2J80'"

longest=$(awk 'BEGIN { while (n++ < 16384) printf "8.0," }')
equal "$(plan 13.0 --format=images "$longest")" sm_80
fails plan 13.0 "$longest,"
printed "longer than 64 KiB"
