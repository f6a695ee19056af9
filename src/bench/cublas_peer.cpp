#include "bench/cublas_peer.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif

namespace bench {
namespace {

void say_why_not(const char *reason) { std::fprintf(stderr, "No cuBLAS among the peers: %s\n", reason); }

#ifdef CUBLAS_VER_MAJOR
void require_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error("cuBLAS failed with status " + std::to_string(status) + ".");
}

// Null if there is none. It stays open, like the handle, until the program ends.
void *library() {
  static void *const opened = [] {
    void *const found = dlopen(("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (found == nullptr) say_why_not(dlerror());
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
cublasHandle_t handle_on(cudaStream_t stream) {
  static cublasContext *const handle = [stream] {
    cublasHandle_t created = nullptr;
    require_cublas(function<decltype(cublasCreate_v2)>("cublasCreate_v2")(&created));
    require_cublas(function<decltype(cublasSetStream_v2)>("cublasSetStream_v2")(created, stream));
    return created;
  }();
  return handle;
}

template <class Function, class Number>
Call geam(const char *name, Number one, const LoopNest &nest, const Buffers &at, cudaStream_t stream) {
  return
      [one, run = function<Function>(name), handle = handle_on(stream), rows = nest.loops[0], columns = nest.loops[1],
       dst = reinterpret_cast<Number *>(nest.dst(at)), src = reinterpret_cast<const Number *>(nest.src(at))] {
        const Number zero{};
        const auto dst_pitch = static_cast<int>(columns.dst_stride);
        require_cublas(run(handle, CUBLAS_OP_T, CUBLAS_OP_N, static_cast<int>(rows.extent),
                           static_cast<int>(columns.extent), &one, src, static_cast<int>(rows.src_stride), &zero, dst,
                           dst_pitch, dst, dst_pitch));
      };
}

Call transpose(const LoopNest &nest, const Buffers &at, cudaStream_t stream) {
  if (nest.word_bytes == 4) return geam<decltype(cublasSgeam)>("cublasSgeam", 1.0F, nest, at, stream);
  if (nest.word_bytes == 8) return geam<decltype(cublasDgeam)>("cublasDgeam", 1.0, nest, at, stream);
  return geam<decltype(cublasZgeam)>("cublasZgeam", cuDoubleComplex{1, 0}, nest, at, stream);
}
#else
bool has_cublas() {
  static const bool found = (say_why_not("the toolkit of this build had no cublas_v2.h."), false);
  return found;
}

Call transpose(const LoopNest & /*nest*/, const Buffers & /*at*/, cudaStream_t /*stream*/) { return {}; }
#endif

}  // namespace

void add_cublas_peer(std::vector<Contender> &peers, const LoopNest &nest, cudaStream_t stream) {
  const std::vector<Dimension> &loops = nest.loops;
  if (nest.word_bytes >= 4 && loops.size() == 2 && loops[0].dst_stride == 1 && loops[1].src_stride == 1 &&
      loops[0].src_stride >= static_cast<std::ptrdiff_t>(loops[1].extent))
    peers.push_back({"cuBLAS geam", [=](const Buffers &at) { return transpose(nest, at, stream); }, has_cublas});
}

}  // namespace bench
