#include "harness.hpp"

std::unique_ptr<support::Backend> make_backend() { return support::make_cuda_backend(); }
