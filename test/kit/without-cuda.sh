#!/bin/sh
# With no toolkit, or with --without-cuda, the rest still builds and the summary says why.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
start_project library
bootstrap

succeeds without_toolkits ./configure
printed "none, so no device code is built" "no toolkit was found" --with-cuda=DIR
succeeds make
equal "$(./shared)" -42

succeeds ./configure --without-cuda
printed "none, so no device code is built" "switched off by --without-cuda"
! grep 'define HAVE_\(CUDA\|NVCC\)' config.h || fail "CUDA is defined"

# A tarball made without CUDA is still whole.
succeeds make dist
succeeds tar tf library-1.tar.gz
printed src/kernel.cu
for file in "$kit"/everyarch.* "$kit"/everyarch/*; do printed "m4/${file#"$kit"/}"; done

# An updated script must not make the tarball ask for the Autotools.
wait_for_clock
touch m4/everyarch/compile-cu
succeeds make
not_printed aclocal
