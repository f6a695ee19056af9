#!/bin/sh
# Where the SPEC comes from, what the summary says of it, and that a recheck keeps it.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_detecting ""

succeeds ./configure -C
printed "all (from the default)" "add --with-nvcc-gencode=native" "9.0    native sm_90" "Driver needed: "
not_printed WARNING
succeeds env CUDAARCHS=8.0 NVCC_GENCODE=8.6 ./configure -C --with-nvcc-gencode="$(printf '"9.0"\r\n')"
printed "sm_90 (from --with-nvcc-gencode)"
not_printed "Faster build"
succeeds env CUDAARCHS= NVCC_GENCODE="arch=compute_86,code=sm_86" ./configure -C
printed "sm_86 (from NVCC_GENCODE)"
succeeds env CUDAARCHS="8.0;'8.6'" NVCC_GENCODE=9.0 ./configure -C
printed "sm_80 sm_86 (from CUDAARCHS)"

succeeds without_toolkits env CUDAARCHS=90 ./config.status --recheck
succeeds ./config.status
equal "$(output CUDA_IMAGES)" "sm_80 sm_86" "after a recheck in another environment"

# shellcheck disable=SC2016 # must stay unexpanded
stops ./configure --with-nvcc-gencode='80;`touch x`$(touch x)'
[ ! -e x ] || fail "the SPEC was run"

succeeds ./configure -C --with-nvcc-gencode="75-real;86-real;90-virtual"
printed "WARNING: no device code will run on 8.0 (A100, A30): add sm_80"

# A list that really shipped.
succeeds plan 12.8 --format=record "52-real;61-real;75-real;86-real;89-real;90-virtual"
equal "$(sed -n 's/^hole=no device code will run on //p' "$scratch/out")" "6.0 (P100): add sm_60 to the SPEC
7.0 (V100): add sm_70 to the SPEC
8.0 (A100, A30): add sm_80 to the SPEC"
