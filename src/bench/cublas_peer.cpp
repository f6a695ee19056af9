// cuBLAS's functions are declared here, because a toolkit without cuBLAS could find another toolkit's cublas_v2.h.
#include "bench/cublas_peer.hpp"

#include <dlfcn.h>

#include <complex>
#include <cstdio>
#include <stdexcept>

namespace bench {
namespace {

enum Operation : int { kAsItIs = 0, kTransposed = 1 };

template <class Number>
using Geam = int(void *handle, Operation on_a, Operation on_b, int rows, int columns, const Number *alpha,
                 const Number *a, int a_pitch, const Number *beta, const Number *b, int b_pitch, Number *c,
                 int c_pitch);

void require_cublas(int status) {
  if (status != 0) throw std::runtime_error("cuBLAS failed with status " + std::to_string(status) + ".");
}

// Null if there is none. It stays open, like the handle, until the program ends.
void *library() {
  static void *const opened = [] {
    void *const found =
        dlopen(("libcublas.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (found == nullptr) std::fprintf(stderr, "No cuBLAS among the peers: %s\n", dlerror());
    return found;
  }();
  return opened;
}

bool has_cublas() { return library() != nullptr; }

template <class Function>
Function *function(const char *name) {
  void *const found = dlsym(library(), name);
  if (found == nullptr) throw std::runtime_error(std::string("cuBLAS has no ") + name + ".");
  return reinterpret_cast<Function *>(found);
}

// The benchmark has one stream.
void *handle_on(cudaStream_t stream) {
  static void *const handle = [stream] {
    void *created = nullptr;
    require_cublas(function<int(void **)>("cublasCreate_v2")(&created));
    require_cublas(function<int(void *, cudaStream_t)>("cublasSetStream_v2")(created, stream));
    return created;
  }();
  return handle;
}

template <class Number>
Call geam(const char *name, const LoopNest &nest, const Buffers &at, cudaStream_t stream) {
  return [run = function<Geam<Number>>(name), handle = handle_on(stream), rows = nest.loops[0], columns = nest.loops[1],
          dst = reinterpret_cast<Number *>(nest.dst(at)), src = reinterpret_cast<const Number *>(nest.src(at))] {
    // cuBLAS's complex type is aligned to its whole size.
    alignas(sizeof(Number)) const Number one = 1;
    alignas(sizeof(Number)) const Number zero = 0;
    const auto dst_pitch = static_cast<int>(columns.dst_stride);
    require_cublas(run(handle, kTransposed, kAsItIs, static_cast<int>(rows.extent), static_cast<int>(columns.extent),
                       &one, src, static_cast<int>(rows.src_stride), &zero, dst, dst_pitch, dst, dst_pitch));
  };
}

Call transpose(const LoopNest &nest, const Buffers &at, cudaStream_t stream) {
  if (nest.word_bytes == 4) return geam<float>("cublasSgeam", nest, at, stream);
  if (nest.word_bytes == 8) return geam<double>("cublasDgeam", nest, at, stream);
  return geam<std::complex<double>>("cublasZgeam", nest, at, stream);
}

}  // namespace

void add_cublas_peer(std::vector<Contender> &peers, const LoopNest &nest, cudaStream_t stream) {
  const std::vector<Dimension> &loops = nest.loops;
  if (nest.word_bytes >= 4 && loops.size() == 2 && loops[0].dst_stride == 1 && loops[1].src_stride == 1 &&
      loops[0].src_stride >= static_cast<std::ptrdiff_t>(loops[1].extent))
    peers.push_back({"cuBLAS geam", [=](const Buffers &at) { return transpose(nest, at, stream); }, has_cublas});
}

}  // namespace bench
