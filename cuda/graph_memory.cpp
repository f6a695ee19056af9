// A graph holds its memory through a user object. The driver calls that object's destructor on a thread of its own,
// at any later time, and forbids it every CUDA call. So the destructor only puts the memory into its context's pool.
#include "graph_memory.hpp"

#include <dlfcn.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "core/bits.hpp"
#include "driver.hpp"
#include "owned.hpp"

namespace everyarch::cuda {
namespace {

// Unique for the life of the process, unlike an address; 0 for memory that does not exist.
unsigned long long allocation_number(CUdeviceptr memory) {
  unsigned long long number = 0;
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void *answer = &number;
  return driver().pointer_attributes(1, &attribute, &answer, memory) == CUDA_SUCCESS ? number : 0;
}

struct Block {
  CUdeviceptr memory;
  unsigned long long number;

  // A graph can be destroyed after its context was reset, and the address may be someone else's by then.
  [[nodiscard]] bool exists() const { return number != 0 && allocation_number(memory) == number; }
};

// By size. A block keeps its node while it is lent, so that giving it back cannot fail.
using Blocks = std::multimap<std::size_t, Block>;

}  // namespace

class Pool {
 public:
  // Pools are never destroyed, because the driver may give memory back even while the process exits.
  static Pool &of(CUcontext context) {
    static std::mutex mutex;
    static auto &pools = *new std::map<CUcontext, Pool>;
    const std::scoped_lock lock(mutex);
    return pools[context];
  }

  [[nodiscard]] std::size_t idle_bytes() const { return idle_bytes_.load(std::memory_order_relaxed); }

  void put(Blocks::node_type block) {
    const std::scoped_lock lock(mutex_);
    idle_bytes_ += block.key();
    idle_.insert(std::move(block));
  }

  // One of this size, or of any for 0. Empty if there is none.
  Blocks::node_type take(std::size_t bytes) {
    // The driver is asked outside the lock, for which one of its own threads may be waiting.
    for (;;)
      if (Blocks::node_type block = extract(bytes); !block || block.mapped().exists()) return block;
  }

 private:
  Blocks::node_type extract(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto found = bytes == 0 ? idle_.begin() : idle_.find(bytes);
    if (found == idle_.end()) return {};
    idle_bytes_ -= found->first;
    return idle_.extract(found);
  }

  std::mutex mutex_;
  Blocks idle_;
  std::atomic<std::size_t> idle_bytes_{0};
};

namespace {

struct Loan {
  Pool &pool;
  Blocks::node_type block;

  explicit Loan(Pool &lender) : pool(lender) {}
  Loan(const Loan &) = delete;
  Loan &operator=(const Loan &) = delete;
  ~Loan() {
    if (block) pool.put(std::move(block));
  }
};

void end_loan(void *loan) { delete static_cast<Loan *>(loan); }

// The driver will call end_loan() whether or not the application has closed this library by then.
// Linked into a program, this code cannot be opened by name, and cannot be unloaded either.
void stay_loaded() {
  [[maybe_unused]] static const void *const self = []() -> void * {
    Dl_info where{};
    if (dladdr(reinterpret_cast<void *>(end_loan), &where) == 0) return nullptr;
    return dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }();
}

Blocks::node_type new_block(CUcontext context, std::size_t bytes) {
  Blocks one{{bytes, {}}};
  const auto memory = bit_cast<CUdeviceptr>(allocate_device_memory(context, bytes).release());
  one.begin()->second = {memory, allocation_number(memory)};
  return one.extract(one.begin());
}

// Few sizes, so that blocks are reused.
std::size_t block_size_for(std::size_t bytes) {
  std::size_t size = kSmallestGraphBlockBytes;
  while (size < bytes) size *= 2;
  return size;
}

}  // namespace

GraphMemory::GraphMemory(const Launcher &launcher)
    : launcher_(launcher), pool_(Pool::of(launcher.context().handle())) {}

GraphMemory::~GraphMemory() {
  const Release in_context{launcher_.context().handle(), [](void *pool) {
                             while (const auto block = static_cast<Pool *>(pool)->take(0))
                               driver().free(block.mapped().memory);
                           }};
  in_context(&pool_);
}

std::byte *GraphMemory::allocate_for(CUgraph graph, std::size_t bytes) {
  stay_loaded();
  const CurrentContext current(launcher_.context().handle());
  const OutsideCaptures outside;
  auto loan = std::make_unique<Loan>(pool_);
  loan->block = pool_.take(block_size_for(bytes));
  if (!loan->block) loan->block = new_block(launcher_.context().handle(), block_size_for(bytes));
  const CUdeviceptr memory = loan->block.mapped().memory;

  CUuserObject object = nullptr;
  check(driver().create_user_object(&object, loan.get(), end_loan, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC),
        "creating the owner of a graph's memory");
  [[maybe_unused]] const Loan *const owned_by_object = loan.release();
  const CUresult result = driver().give_to_graph(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
  if (result != CUDA_SUCCESS) driver().release_user_object(object, 1);
  check(result, "giving memory to the graph that is being captured");
  return bit_cast<std::byte *>(memory);
}

const std::byte *GraphMemory::upload_for(CUgraph graph, const void *content, std::size_t bytes) {
  std::byte *const memory = allocate_for(graph, kZeroedBytes + bytes) + kZeroedBytes;
  const OutsideCaptures outside;
  upload(launcher_.context().handle(), memory, content, bytes);
  return memory;
}

// cuMemFree would wait for every kernel on the GPU. A GPU that cannot free in stream order keeps its
// surplus for later captures, until a queue is destroyed.
void GraphMemory::free_surplus() {
  if (pool_.idle_bytes() <= kGraphReserveBytes || !launcher_.frees_in_stream_order() || launcher_.capture()) return;
  const CurrentContext current(launcher_.context().handle());
  const OutsideCaptures outside;
  while (pool_.idle_bytes() > kGraphReserveBytes)
    if (const auto block = pool_.take(0))
      check(driver().free_in_stream(block.mapped().memory, launcher_.stream()), "freeing the memory of a graph");
}

}  // namespace everyarch::cuda
