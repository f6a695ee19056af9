#include "core/checks.hpp"

#include <cstdint>
#include <ostream>

#include "core/failure.hpp"
#include "core/reductions.hpp"

namespace everyarch {
namespace {

constexpr auto kElementBytes =
    reduction_table([](auto reduction) { return sizeof(typename decltype(reduction)::Stored); });

struct ArgumentName {
  const char *name;
  std::ptrdiff_t index = -1;
};

std::ostream &operator<<(std::ostream &out, const ArgumentName &argument) {
  out << argument.name;
  return argument.index < 0 ? out : out << '[' << argument.index << ']';
}

std::uintptr_t address(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool overlap(const void *a, const void *b, std::size_t bytes) {
  return address(a) < address(b) + bytes && address(b) < address(a) + bytes;
}

void check_buffer(ArgumentName name, const void *buffer, std::size_t bytes, std::size_t alignment) {
  if (buffer == nullptr) refuse(name, " is NULL.");
  if ((address(buffer) & (alignment - 1)) != 0)
    refuse(name, " (", buffer, ") is not aligned to its elements of ", alignment, " bytes.");
  if (bytes > PTRDIFF_MAX || address(buffer) + bytes < bytes)
    refuse(name, " (", buffer, ") cannot hold ", bytes, " bytes: they would pass the end of the address space.");
}

template <class Rows, class Enum>
std::size_t position_of(Enum value, const Rows &rows, const char *what) {
  const auto values = std::apply([](auto... row) { return std::array{row.value...}; }, rows);
  for (std::size_t position = 0; position < values.size(); ++position)
    if (values[position] == value) return position;
  std::string known;
  std::apply([&known](auto... row) { ((known += std::string(" ") + row.name), ...); }, rows);
  refuse(static_cast<int>(value), " is no ", what, ". This library has", known, ".");
}

}  // namespace

CopyJob checked_copy(void *dst, const void *src, std::size_t bytes) {
  if (bytes != 0) {
    check_buffer({"dst"}, dst, bytes, 1);
    check_buffer({"src"}, src, bytes, 1);
    if (overlap(dst, src, bytes))
      refuse("dst (", dst, ") and src (", src, ") overlap within ", bytes, " bytes. Copy through a third buffer.");
  }
  return {static_cast<std::byte *>(dst), static_cast<const std::byte *>(src), bytes};
}

ReduceJob checked_reduce(void *dst, const void *const *srcs, std::size_t n_srcs, std::size_t count, everyarch_type type,
                         everyarch_op op) {
  const std::size_t type_position = position_of(type, kTypes, "everyarch_type");
  const std::size_t reduction = type_position * kOperatorCount + position_of(op, kOperators, "everyarch_op");
  if (n_srcs < 1 || n_srcs > EVERYARCH_MAX_SOURCES)
    refuse("n_srcs is ", n_srcs, ", but a reduction takes 1 to ", EVERYARCH_MAX_SOURCES, " sources.");
  const ReduceJob job{static_cast<std::byte *>(dst), srcs, n_srcs, count, kElementBytes[reduction], reduction};
  if (count == 0) return job;

  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, job.element_bytes, &bytes))
    refuse("count is ", count, ", which overflows size_t at ", job.element_bytes, " bytes an element.");
  check_buffer({"dst"}, dst, bytes, job.element_bytes);
  if (srcs == nullptr) refuse("srcs is NULL.");
  for (std::size_t i = 0; i < n_srcs; ++i) {
    const ArgumentName name{"srcs", static_cast<std::ptrdiff_t>(i)};
    check_buffer(name, srcs[i], bytes, job.element_bytes);
    if (srcs[i] != dst && overlap(dst, srcs[i], bytes))
      refuse("dst (", dst, ") and ", name, " (", srcs[i], ") overlap. They must be apart, or exactly the same.");
  }
  return job;
}

}  // namespace everyarch
