#!/bin/sh
# A project that was built with the kit of 1.0.0 gives the same results after today's everyarchize.
# shellcheck source=test/releases/lib.sh
. "${top_srcdir:?}/test/releases/lib.sh"
use_real_toolkit
need autoreconf automake libtoolize cuobjdump
install_today

cp -R "$written/project" .
cd project
chmod -R u+w .
cp -R "$released/m4" .
bootstrap
succeeds ./configure NVCC="$scratch/real/nvcc" --with-nvcc-gencode=80,90 --with-nvcc-compress=auto --with-cudart=static
printed "the CUDA probe passed" "found: cuda=yes nvcc=yes"

works() {
  succeeds make
  printed "NVCC " NVLINK
  equal "$(./program)" "1 2 3"
  equal "$(images_in .libs/libbase.so)" "sm_80 sm_90 compute_90"
  equal "$(images_in .libs/libnewer.so)" "sm_90 compute_90"
}
works
cp outputs "$scratch/outputs-before"

wait_for_clock
succeeds everyarchize
not_printed "kept as"
equal "$(echo m4/everyarch*)" "m4/everyarch m4/everyarch.am m4/everyarch.m4"
equal "$(m4/everyarch/gencode --version)" "$(everyarch-gencode --version)"
succeeds make clean
works
succeeds diff "$scratch/outputs-before" outputs
succeeds make distdir
for file in m4/everyarch* m4/everyarch/*; do [ -e "adopter-1/$file" ] || fail "the project's tarball would lack $file"; done
