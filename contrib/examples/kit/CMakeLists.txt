cmake_minimum_required(VERSION 3.19)
set(GPUS all CACHE STRING "Which GPUs to build for")
execute_process(COMMAND everyarch-gencode --format=cmake "${GPUS}"
  OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
project(saxpy CUDA)
add_executable(saxpy saxpy.cu)
