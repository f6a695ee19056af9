#!/bin/sh
# Each GPU's verdict, for every row of coverage.tsv.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"

table=$top_srcdir/test/kit/coverage.tsv
capabilities=$(head -n 1 "$table" | cut -f3-)
tab=$(printf '\t')
tail -n +2 "$table" >rows
while IFS=$tab read -r host images expected; do
  succeeds plan every --host="$host" --format=coverage "$images"
  got=$(for gpu in $capabilities; do awk -v gpu="$gpu" '$1 "" == gpu { v = $2 } END { print v == "" ? "-" : v }' out; done)
  equal "$(echo "$got" | xargs)" "$(echo "$expected" | xargs)" "$images on $host"
done <rows

line_of() { grep "^$1 " out | xargs; }
succeeds plan 12.8 --host=aarch64 --format=coverage sm_100,compute_120
equal "$(line_of 10.1)/$(line_of 11.0)" "10.1 none Jetson Thor/" "Thor is no 10.x chip, and has one row"
equal "$(line_of future)" "future jit compute_120 (needs driver 570)"
succeeds plan 14.0 --format=coverage 120-virtual
equal "$(line_of 13.0)" "13.0 jit compute_120 (needs a driver for CUDA 14.0)"
