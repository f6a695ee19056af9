#include <config.h>

#include "answer.h"

#ifndef HAVE_NVCC
int answer(void) { return -ANSWER; }
#endif
