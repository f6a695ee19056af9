#!/bin/sh
# The example of makefiles.md builds as shown.
# shellcheck source=test/docs/lib.sh
. "${top_srcdir:?}/test/docs/lib.sh"
use_toolkit_of_manual
need autoreconf automake libtoolize cuobjdump

block docs/kit.md m4 >configure.ac
block docs/makefiles.md make >Makefile.am
echo '__global__ void foo() {}' >foo.cpp
echo '__global__ void k() {}' >kernels.cu
echo '__global__ void h() {}' >hopper.cu
succeeds everyarchize
bootstrap
succeeds ./configure --with-nvcc-gencode=sm_80,sm_90 --disable-static
succeeds make
equal "\$ make
$(cat out)" "$(block docs/makefiles.md console)"
equal "$(images_in .libs/foo.o), $(images_in .libs/libfoo.la-dlink.o)" "sm_80 sm_90, sm_90"
