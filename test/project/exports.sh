#!/bin/sh
# The shared library exports the header's functions and nothing else, and does not need the driver.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
library=$top_builddir/.libs/libeveryarch.so
[ -f "$library" ] || skip "this build has no shared library"

declared=$(sed -n 's/^EVERYARCH_API .*[ *]\(everyarch_[a-z_]*\)(.*/\1/p' "$top_srcdir/src/everyarch.h" | sort | xargs)
exported=$(nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort | xargs)
equal "$exported" "$declared"

succeeds readelf -d "$library"
not_printed libcuda.so stubs
