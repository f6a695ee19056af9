#!/bin/sh
# Random SPECs keep the planner's promises. spec_properties.py has them; EVERYARCH_SEED chooses other SPECs.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
need python3

RELEASE=13.0 python3 -B "$top_srcdir/test/kit/spec_properties.py" "${EVERYARCH_SEED:-1}" \
  sh "$kit/everyarch/gencode" --nvcc="sh '$top_srcdir/test/kit/listing-nvcc'" --host=x86_64
[ ! -e ran ] || fail "a SPEC was run"
