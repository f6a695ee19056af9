#!/bin/sh
# The benchmark verifies before it times, and never hides which processor it used.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
bench=$top_builddir/everyarch-bench

succeeds "$bench" --quick --host
printed "Running on one CPU core" memcpy "plain loop" "All 32 results verified."

succeeds "$bench" --quick
printed "All 32 results verified."

succeeds env CUDA_VISIBLE_DEVICES=-1 EVERYARCH_REQUIRE_GPU=0 "$bench" --quick
printed "No GPU: " "Running on one CPU core"
fails env CUDA_VISIBLE_DEVICES=-1 EVERYARCH_REQUIRE_GPU=1 "$bench" --quick
printed "EVERYARCH_REQUIRE_GPU is set"

fails "$bench" --fast
equal "$status" 2
printed Usage:

if [ -f "$top_builddir/.libs/libeveryarch.so" ]; then
  echo 'int everyarch_reduce() { return 0; }' >idle.c
  succeeds cc -shared -fPIC idle.c -o idle.so
  fails env LD_PRELOAD="$scratch/idle.so" ASAN_OPTIONS=verify_asan_link_order=0 "$bench" --quick --host
  printed "the result differs"
fi
