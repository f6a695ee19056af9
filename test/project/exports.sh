#!/bin/sh
# The shared library exports the header's functions and nothing else, and does not need the driver.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
library=$top_builddir/.libs/libeveryarch.so
[ -f "$library" ] || skip "this build has no shared library"

declared=$(sed -n 's/^EVERYARCH_API .*[ *]\(everyarch_[a-z_]*\)(.*/\1/p' "$top_srcdir/src/everyarch.h" | sort | xargs)
exported=$(nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort | xargs)
equal "$exported" "$declared"

equal "$(nm -D --defined-only "$library" | awk '$2 == "T" && $3 !~ /@@EVERYARCH_/')" "" "symbols without a version"

# As a C program loads it: with no C++ runtime of its own, and every symbol bound at once.
echo '#include <dlfcn.h>
int main(int argc, char **argv) { return argc != 2 || !dlopen(argv[1], RTLD_NOW); }' >load.c
# shellcheck disable=SC2086 # a command with its flags
succeeds ${build_cc:?} load.c -o load -ldl
succeeds ./load "$library"

succeeds readelf -d "$library"
not_printed libcuda.so stubs
