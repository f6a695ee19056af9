#!/bin/sh
# nvcc's own flags give exactly the images that nvcc would build from them.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit

built_from() {
  nvcc --dryrun -c x.cu "$@" 2>&1 | grep -o 'kind=[a-z]*,sm=[0-9a-z]*' | sed -e 's/kind=elf,sm=/sm_/' -e 's/kind=ptx,sm=/compute_/' |
    sort -u | xargs
}

set -f
while read -r flags; do
  # shellcheck disable=SC2046,SC2086 # lists of flags
  {
    nvcc --dryrun -c x.cu $flags >/dev/null 2>&1 || { fails sh "$kit/everyarch/gencode" "$flags" && continue; }
    expected=$(built_from $flags)
    [ -n "$expected" ] || fail "no images in nvcc's dry run"
    equal "$(built_from $(sh "$kit/everyarch/gencode" "$flags"))" "$expected" "$flags"
    equal "$(sh "$kit/everyarch/gencode" --format=images $flags | xargs -n 1 | sort | xargs)" "$expected" "$flags"
  }
done <<'EOF'
-arch=sm_90
-arch sm_90a
-arch=sm_100f
-arch=compute_90a
-arch=all
--gpu-architecture=all-major
-arch=compute_80 -code=sm_80,sm_86,compute_80
-arch=sm_80 -gencode=arch=compute_90,code=sm_90
-gencode=arch=compute_75,code=sm_90
-gencode=arch=compute_90,code=sm_90a
-gencode=arch=compute_100f,code=sm_103
-gencode=arch=compute_100f,code=[sm_100,compute_100f]
-gencode=arch=compute_86,code=sm_80
-gencode=arch=compute_90a,code=sm_90
-gencode=arch=compute_80,code=compute_90
-gencode=arch=compute_100,code=sm_100 -gencode=arch=compute_100f,code=sm_100f
EOF
