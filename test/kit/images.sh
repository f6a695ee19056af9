#!/bin/sh
# By default every listed architecture gets a compressed cubin; an override gets just what it names.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
need cuobjdump
start_project library
bootstrap

builds() {
  expected=$1
  shift
  succeeds ./configure -C "$@"
  succeeds make -j2
  for library in .libs/libanswer.so .libs/libanswer.a; do
    equal "$(images_in $library)" "$expected" "$library with $*"
    ! list_images $library | grep raw || fail "$library has raw images"
  done
}

newest_major=$(echo "$listed" | grep -x "${highest%?}." | head -n 1)
builds "$(echo "$listed" | sed 's/^/sm_/' | xargs) compute_$newest_major"
# The same tree and cache each time: a changed SPEC has to rebuild by itself.
builds "sm_90 compute_90" --with-nvcc-gencode=90
builds "sm_86 compute_80" --with-nvcc-gencode="-gencode arch=compute_80,code=[sm_86,compute_80]"
builds "sm_80" CUDAARCHS=80-real
