#include "audit/contents.hpp"

#include <algorithm>
#include <array>

namespace audit {

Tally &Tally::operator+=(const Tally &other) {
  for (const auto sum : {&Tally::count, &Tally::bytes, &Tally::unpacked_bytes, &Tally::raw_bytes, &Tally::lz4_bytes,
                         &Tally::zstd_bytes, &Tally::debug_bytes, &Tally::packed_bytes})
    this->*sum += other.*sum;
  ptx_isa = std::max(ptx_isa, other.ptx_isa);
  return *this;
}

void File::absorb(const File &member) {
  for (const auto &[image, tally] : member.images) images[image] += tally;
  for (const auto role :
       {&File::linked, &File::device_linked, &File::small_device_linked, &File::relocatable, &File::embedded})
    for (const auto &[set, count] : member.*role) (this->*role)[set] += count;
  unregistered_stubs += member.unregistered_stubs;
  if (member.host != Host::kUnknown) host = member.host;
  if (member.status == Status::kOk) status = Status::kOk;
}

const char *name_of(Status status) {
  return std::array{"ok", "no device code", "damaged", "not understood", "unreadable", "past a limit"}.at(
      static_cast<std::size_t>(status));
}

const char *name_of(Place place) {
  return std::array{"linked", "relocatable", "embedded"}.at(static_cast<std::size_t>(place));
}

std::uint64_t bytes_of(const Inputs &inputs) {
  std::uint64_t bytes = 0;
  for (const Input &input : inputs) bytes += input.bytes;
  return bytes;
}

std::vector<const File *> files_of(const Inputs &inputs) {
  std::vector<const File *> files;
  for (const Input &input : inputs)
    for (const File &file : input.files) files.push_back(&file);
  return files;
}

}  // namespace audit
