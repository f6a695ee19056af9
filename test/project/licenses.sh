#!/bin/sh
# The texts of other projects' licences are found wherever those projects came from, and never left out silently.
# shellcheck source=test/lib.sh
. "${top_srcdir:?}/test/lib.sh"
unset LICENSE_OF_CLI11 LICENSE_OF_CUDA

# shellcheck disable=SC2086 # the build's flags
collect() { "$top_srcdir/contrib/packages/licenses" "$1" -- ${build_cxx:?} -I"$scratch/$2"; }
put() { mkdir -p "$(dirname "$1")" && echo "${2-}" >"$1"; }

put conda/include/CLI/CLI.hpp
put conda/conda-meta/another.json '{"extracted_package_dir": "/nowhere", "files": ["include/another.h"]}'
put conda/conda-meta/cli11.json "{\"extracted_package_dir\": \"$scratch/cache\", \"files\": [\"include/CLI/CLI.hpp\"]}"
put cache/info/licenses/LICENSE "from conda"
succeeds collect CLI11 conda/include
equal "$(cat licenses/CLI11.txt)" "from conda"

put installer/targets/linux/include/cuda_runtime_api.h
put installer/EULA.txt "from the installer"
succeeds collect CUDA installer/targets/linux/include
equal "$(cat licenses/*)" "from the installer"

put wheels/nvidia/cu13/include/cuda_runtime_api.h
put wheels/nvidia_cuda_runtime-13.0.dist-info/licenses/License.txt "from the wheel"
succeeds collect CUDA wheels/nvidia/cu13/include
equal "$(cat licenses/*)" "from the wheel"

put bare/cuda_runtime_api.h
fails collect CUDA bare
printed "the licence of CUDA was not found" "Set LICENSE_OF_CUDA"
equal "$(ls licenses)" ""
export LICENSE_OF_CUDA="$scratch/my terms"
fails collect CUDA bare
printed "was not found at $scratch/my terms"
put "my terms" "named by hand"
succeeds collect CUDA bare
equal "$(cat licenses/*)" "named by hand"

# Debian's copyright files: each package gets the terms of what is in it, and contrib is explained only with CUDA.
cp -R "$top_srcdir/contrib/debian" .
chmod -R u+w debian
copyright_of() { sh debian/write-copyright "$1" licenses && cat "debian/$1.copyright"; }
for name in CLI11 nlohmann_json CCCL; do put "licenses/$name.txt" "text of $name"; done
succeeds copyright_of libeveryarch1
printed "the everyarch authors" "License: 0BSD" "is in contrib" "named by hand"
not_printed "text of"
succeeds copyright_of everyarch-tools
printed "named by hand" "text of CLI11" "text of nlohmann_json" "text of CCCL"
rm licenses/CUDA.txt licenses/CCCL.txt
succeeds copyright_of everyarch-tools
printed "text of CLI11" "text of nlohmann_json"
not_printed "in contrib" "named by hand"
