#!/bin/sh
# Every fatbin of the library holds just what configure planned, and the library says so itself.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
need_nvcc
need cuobjdump
: "${planned_images:?}"

libraries=$(find "$top_builddir/.libs" -name libeveryarch.so -o -name libeveryarch.a)
[ -n "$libraries" ] || fail "no library was built"
kernel_files=$(echo "${compiled_kernels:?}" | wc -w)
for library in $libraries; do
  equal "$(images_in "$library")" "$planned_images" "$library"
  equal "$(list_images "$library" | cut -d' ' -f1 | sort | uniq -c | awk '{ print $1 }' | sort -u)" "$kernel_files" \
    "copies of each image"
done

printf '%s\n' '#include <everyarch.h>' '#include <stdio.h>' 'int main(void) { return puts(everyarch_cuda_images()) < 0; }' >images.c
# shellcheck disable=SC2086 # commands with their flags
{
  succeeds ${build_cc:?} -I"$top_srcdir/src" -c images.c
  succeeds "$top_builddir/libtool" --tag=CXX --mode=link ${build_cxx:?} images.o "$top_builddir/libeveryarch.la" -no-install -o images
}
# Another libeveryarch on the user's search path would win over the run path.
equal "$(LD_LIBRARY_PATH=$top_builddir/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ./images)" "$planned_images"
