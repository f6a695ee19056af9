#!/bin/sh
# The benchmark fails at a wrong result, times only the other cases, and keeps the file of an earlier run.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
need_bench
[ -f "$top_builddir/.libs/libeveryarch.so" ] || skip "this build has no shared library"

echo "the rows of the run before" >rows.csv
with_reduce() {
  echo "int everyarch_reduce(void *queue, char *dst) { $1; return 0; }" >wrong.c
  succeeds cc -shared -fPIC wrong.c -o wrong.so
  fails env LD_PRELOAD="$scratch/wrong.so" ASAN_OPTIONS=verify_asan_link_order=0 "$top_builddir/everyarch-bench" \
    --quick --group=host --csv=rows.csv
  equal "$(cat rows.csv)" "the rows of the run before"
}
with_reduce ""
printed "no result was written"
with_reduce "*dst = 1"
printed "the result differs" "1 cases verified" "7 of the cases failed"
equal "$(grep -c '^host  *256 KiB' out)" 1 "the rows that were timed"

# A sweep finds a library that is wrong only for some shapes, and says how to meet the fault again.
cat >wrong.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
typedef int copy(void *, void *, void *, void *, void *, void *, size_t, size_t);
int everyarch_copy_strided(void *q, void *dst, void *to, void *src, void *from, void *extents, size_t n, size_t bytes) {
  return ((copy *)dlsym(RTLD_NEXT, "everyarch_copy_strided"))(q, dst, to, src, from, extents, n, bytes == 16 ? 15 : bytes);
}
END
succeeds cc -shared -fPIC wrong.c -o wrong.so -ldl
with_wrong_copy() {
  fails env LD_PRELOAD="$scratch/wrong.so" ASAN_OPTIONS=verify_asan_link_order=0 "$top_builddir/everyarch-bench" --quick "$@"
}
with_wrong_copy --group=host-sweep --count=60
equal "$(grep '^To run it again' out | grep -o 'element=[0-9]*' | sort -u)" element=16
eval "with_wrong_copy $(sed -n 's/^To run it again: everyarch-bench //p' out | sed 1q)"
printed "the result differs" "1 of the cases failed"
