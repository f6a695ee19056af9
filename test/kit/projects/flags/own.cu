#include "common.cu"
