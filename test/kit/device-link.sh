#!/bin/sh
# Relocatable code gets one device link, which takes the target's static and convenience libraries.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
need cuobjdump
start_project devlink

function_in() { echo "__device__ int $2(int x) { return x + 1; } extern \"C\" int host_$2() { return 0; }" >"$1"; }
kernel_in() { echo "__device__ int $3(int); __global__ void $2(int *p) { *p = $3(*p); }" >>"$1"; }
function_in lib/part.cu part
function_in lib/archive.cu archive
function_in vendor.cu vendor
function_in lib/caller.cu caller
kernel_in lib/caller.cu calls_sibling part
kernel_in bin/whole.cu calls_part part
kernel_in bin/archives.cu calls_archive archive
kernel_in bin/archives.cu calls_vendor vendor
echo 'int main() {}' >>bin/archives.cu
echo 'int host_part(void); int main(void) { return host_part(); }' >main.c
echo 'int host_caller(void); int main(void) { return host_caller(); }' >bin/main.c
succeeds nvcc -arch=sm_80 -dc vendor.cu
succeeds ar crs libvendor.a vendor.o

# The kernels that a GPU will be given.
linked_kernels() {
  objcopy -O binary --only-section=.nv_fatbin "$1" "$scratch/linked.fatbin"
  cuobjdump -res-usage "$scratch/linked.fatbin" 2>&1 | grep -o 'calls_[a-z]*' | sed 's/Pi$//' | sort | xargs
}
device_links_in() { ar t "$1" | grep -c dlink; }

bootstrap
succeeds ./configure CXXFLAGS=
succeeds make -j2
printed "libcaller.la: it uses device code of other files" "NVLINK   siblings-dlink.o"
not_printed warning
for program in without-kit bin/siblings bin/archives; do succeeds ./$program; done
equal "$(linked_kernels bin/.libs/libwhole.so)" calls_part
equal "$(device_links_in bin/.libs/libwhole.a)" 1
equal "$(linked_kernels bin/siblings)" calls_sibling
equal "$(linked_kernels bin/archives)" "calls_archive calls_vendor"
succeeds make
not_printed NV LD

fails make -C bin archives archives_LDADD=../lib/libarchive.a -W archives.o
printed "Undefined reference" "device code can use only relocatable code"

# The library keeps an architecture that the target which takes it in lacks.
echo '__global__ void alone() {}' >bin/whole.cu
succeeds make -C bin libwhole.la libwhole_la_GENCODE=-gencode=arch=compute_90,code=sm_90
not_printed warning
equal "$(images_in bin/.libs/libwhole.la-dlink.o)" "sm_80 sm_90"

succeeds ./configure CXXFLAGS= NVCCFLAGS= --with-nvcc-gencode=80,90
kernel_in bin/whole.cu calls_part part
succeeds make -C lib part.lo NVCCFLAGS=-dlto
if [ -e "$toolkit/nvvm/lib64/libnvvm.so" ]; then
  succeeds make -C lib libpart.la NVCCFLAGS=-dlto
  succeeds make -C bin libwhole.la NVCCFLAGS=-dlto
  equal "$(images_in bin/.libs/libwhole.la-dlink.o), $(images_in bin/.libs/libwhole.so)" "sm_80 sm_90, sm_80 sm_90 compute_90"
  succeeds cuobjdump -sass bin/.libs/libwhole.la-dlink.o
  printed calls_part
  not_printed CALL
else
  fails make -C lib libpart.la NVCCFLAGS=-dlto
  printed "-dlto needs nvvm/lib64/libnvvm.so"
fi

succeeds make distclean
equal "$(find . -name '*dlink*' -o -path '*/.deps/*' -type f)" ""
