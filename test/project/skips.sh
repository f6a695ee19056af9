#!/bin/sh
# With no GPU a GPU suite is a skip, and under EVERYARCH_REQUIRE_GPU=1 a failure.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
suite=$top_builddir/test/library/copy-cuda
[ -x "$suite" ] || skip "the suites were not built"
export CUDA_VISIBLE_DEVICES=-1

fails env EVERYARCH_REQUIRE_GPU= "$suite"
equal "$status" 77
printed "skipped: "
fails env EVERYARCH_REQUIRE_GPU=1 "$suite"
equal "$status" 1
fails env EVERYARCH_REQUIRE_GPU=yes "$suite"
equal "$status" 1
printed "takes 1 or 0"
