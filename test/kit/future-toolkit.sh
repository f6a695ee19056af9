#!/bin/sh
# A toolkit that does not exist yet works with no edit.
# shellcheck source=test/kit/lib.sh
. "${top_srcdir:?}/test/kit/lib.sh"
use_real_toolkit
start_project library
bootstrap

# An nvcc 14 that drops the lowest architectures and lists 130, for which it builds the highest real one.
future=$scratch/cuda-14
mkdir -p "$future/include"
printf '#include_next <cuda_runtime_api.h>\n#undef CUDART_VERSION\n#define CUDART_VERSION 14000\n' \
  >"$future/include/cuda_runtime_api.h"
make_wrapper "$future/bin/nvcc" "
case \" \$* \" in
  *' --version '*) echo 'Cuda compilation tools, release 14.0, V14.0.1'; exit ;;
  *' --list-gpu-code '*) printf 'sm_%s\n' 130 80 86; exit ;;
  *compute_75*) exit 1 ;;
  *' --dryrun '*) echo '#\$ INCLUDES=\"-I$future/include\"' ;;
esac
for word; do
  shift
  case \$word in -gencode*) word=\$(echo \$word | sed s/130/$highest/g) ;; esac
  set -- \"\$@\" \"\$word\"
done"

succeeds ./configure --with-cuda="$future"
printed "14.0 in $future" "sm_80 sm_86 sm_130 compute_130" "13.0   native sm_130" "7.5    none" "one for CUDA 14.0 or newer"
succeeds make V=1
printed -gencode=arch=compute_130,code=sm_130
equal "$(./shared)" 42
