#!/bin/sh
# make neither skips work that is needed nor trusts a broken object, and builds are repeatable.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_project library
bootstrap
make_wrapper "$scratch/watched/nvcc" "case \"\$*\" in *kernel.cu*) echo \"\$*\" >'$scratch/command'; eval \"\${MISHAP-}\" ;; esac"
succeeds ./configure NVCC="$scratch/watched/nvcc" --with-nvcc-gencode=80,90

succeeds make -n -j3
[ ! -e "$scratch/command" ] || fail "make -n ran nvcc"
succeeds make -j3
not_printed warning
grep -e ' --threads=3 ' "$scratch/command" || fail "the only file did not get all the jobs"
! grep -e --jobserver "$scratch/command" || fail "nvcc could wait for a slot"
cp src/kernel.o "$scratch/first.o"
succeeds make -j3 NVCCFLAGS='-t 2' src/kernel.lo
! grep -e --threads "$scratch/command" || fail "the user's limit was overridden"
succeeds make
! grep -e --threads "$scratch/command" || fail "a serial make ran nvcc in parallel"
if nvcc_has --frandom-seed=1; then
  cmp src/kernel.o "$scratch/first.o" || fail "a serial and a parallel build differ"
fi

# shellcheck disable=SC2016 # for the wrapper, whose last argument is its output
half_written='for output; do :; done; echo junk >"$output"'
# shellcheck disable=SC2016
for mishap in 'exit 1' 'kill -TERM $PPID; exit 0' 'kill -KILL $PPID; exit 0'; do
  wait_for_clock
  touch src/kernel.cu
  fails env MISHAP="$half_written; $mishap" make
  fails make -q src/kernel.lo
done
succeeds make
equal "$(./shared)" 42

wait_for_clock
sed -i 's/#include "device_only.cuh"/constexpr int kFactor = 4;/' src/kernel.cu
rm src/device_only.cuh
succeeds make
printed "NVCC     src/kernel.lo"

make_wrapper "$scratch/watched/nvcc" 'case "$*" in *--version*) echo "release 99.0, V99"; exit ;; esac'
fails make -W src/kernel.cu src/kernel.lo
printed "no longer the CUDA $release" "Run configure again"
