#include "audit/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#define ZLIB_CONST
#include <zlib.h>

#include <charconv>
#include <cstring>
#include <utility>

#include "audit/contents.hpp"
#include "audit/fatbin.hpp"
#include "audit/limits.hpp"

namespace audit {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kTarBlock = 512;
constexpr std::size_t kLongestName = 1024;

// The oldest form of tar has no magic number.
bool has_tar_checksum(std::string_view header) {
  if (header.size() < kTarBlock) return false;
  const std::string_view field = header.substr(148, 8);
  unsigned declared = 0;
  if (std::from_chars(&field[field[0] == ' ' ? 1 : 0], &field[7], declared, 8).ptr < &field[6]) return false;
  unsigned sum = 8 * ' ';
  for (const char byte : header.substr(0, kTarBlock)) sum += static_cast<unsigned char>(byte);
  for (const char byte : field) sum -= static_cast<unsigned char>(byte);
  return sum == declared;
}

}  // namespace

Packing packing_of(Stream &stream) {
  const std::string_view start = stream.peek(kTarBlock);
  const auto has = [start](std::string_view magic, std::size_t at = 0) {
    return start.size() >= at && start.substr(at, magic.size()) == magic;
  };
  const auto has_any = [&has](std::initializer_list<std::string_view> magics) {
    for (const std::string_view magic : magics)
      if (has(magic)) return true;
    return false;
  };
  if (has("ustar\0"sv, 257) || has("ustar  \0"sv, 257) || has_tar_checksum(start) ||
      has_any({"070701", "070702", "070707"}))
    return Packing::kArchive;
  if (has("\xed\xab\xee\xdb")) return Packing::kRpm;
  if (has("!<arch>\ndebian-binary")) return Packing::kDebian;
  if (has_any({"PK\3\4", "PK\5\6"})) return Packing::kZip;
  if (has("!<arch>\n")) return Packing::kStaticArchive;
  if (has("!<thin>\n")) return Packing::kThinArchive;
  if (has("\x1f\x8b\x08")) return Packing::kGzip;
  // xz, zstd, zstd after a frame to skip, LZ4, LZMA and bzip2.
  if (has_any({"\3757zXZ", "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18", "\x04\x22\x4d\x18", "\x5d\0\0\x80\0"sv,
               "\x5d\0\0\0\x04"sv}) ||
      (has("BZh") && has("1AY&SY", 4)))
    return Packing::kCompressed;
  // A search would find nothing in these, and so call them empty.
  if (has_any({"7z\xbc\xaf\x27\x1c", "Rar!\x1a\x07", "hsqs", "MSCF\0\0\0\0"sv, "LZIP\x01", "\x89LZO"}))
    throw Problem(Status::kNotUnderstood, "this kind of archive is not opened; unpack it first");
  return Packing::kNone;
}

std::uint64_t indexed_bytes(Stream &stream) {
  constexpr std::size_t header_bytes = 60;
  constexpr std::size_t table = 8 + header_bytes;
  std::string_view start = stream.peek(table + 4);
  if (start.size() < table + 4 || start.substr(8, 2) != "/ ") return 0;
  // A count, then the offset of each symbol's member, in the members' order.
  const std::size_t last = table + std::size_t{4} * std::min(big_endian<std::uint32_t>(start, table), 1U << 20);
  start = stream.peek(last + 4);
  return start.size() < last + 4 ? last + 4 : big_endian<std::uint32_t>(start, last) + std::uint64_t{header_bytes};
}

Packing skip_rpm_headers(Stream &stream) {
  constexpr std::size_t lead_bytes = 96;
  constexpr std::size_t record_bytes = 16;
  stream.skip(lead_bytes);
  // The signatures, then the description: each a record with two sizes, a record for each tag, and their data.
  for (const unsigned alignment : {8U, 1U}) {
    const std::string_view header = stream.peek(record_bytes);
    if (header.size() < record_bytes || header.substr(0, 3) != "\x8e\xad\xe8")
      throw Problem(Status::kDamaged, "the package's header is broken or cut short");
    const std::uint64_t bytes = record_bytes * (std::uint64_t{1} + big_endian<std::uint32_t>(header, 8)) +
                                big_endian<std::uint32_t>(header, 12);
    stream.skip((bytes + alignment - 1) / alignment * alignment);
  }
  const Packing packing = packing_of(stream);
  if (packing != Packing::kGzip && packing != Packing::kCompressed && packing != Packing::kArchive)
    throw Problem(Status::kDamaged, "the package's payload is missing or broken");
  return packing;
}

Gzip::Gzip(Stream &stream)
    : stream_(stream), state_(new z_stream{}, [](z_stream *state) {
        inflateEnd(state);
        delete state;
      }) {
  constexpr int only_gzip = 16;
  if (inflateInit2(state_.get(), only_gzip + MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

std::string_view Gzip::lend() {
  char *const bytes = buffer_.data();
  const std::size_t count = buffer_.size();
  z_stream &state = *state_;
  state.next_out = reinterpret_cast<Bytef *>(bytes);
  state.avail_out = static_cast<uInt>(count);
  while (state.avail_out == count) {
    const std::string_view input = stream_.peek(1);
    if (between_parts_ && input.empty()) break;
    // Some writers pad the file to a block.
    if (between_parts_ && input[0] == 0) {
      stream_.consume(std::min(input.find_first_not_of('\0'), input.size()));
      continue;
    }
    state.next_in = reinterpret_cast<const Bytef *>(input.data());
    state.avail_in = static_cast<uInt>(input.size());
    const int result = inflate(&state, Z_NO_FLUSH);
    stream_.consume(input.size() - state.avail_in);
    between_parts_ = result == Z_STREAM_END;
    if (between_parts_)
      inflateReset(&state);
    else if (result != Z_OK)
      throw Problem(Status::kDamaged, std::string("the gzip file is ") +
                                          (state.msg == nullptr ? "cut short" : std::string("broken: ") + state.msg));
  }
  return {bytes, count - state.avail_out};
}

Archive::Archive(Stream &stream, Packing packing, const Descriptor *whole)
    : stream_(stream), archive_(archive_read_new(), archive_read_free) {
  archive *const handle = archive_.get();
  if (handle == nullptr) throw std::bad_alloc();
  if (packing == Packing::kArchive) {
    archive_read_support_format_cpio(handle);
    archive_read_support_format_tar(handle);
    // Otherwise a header that was zeroed passes for the end.
    archive_read_set_format_option(handle, "tar", "read_concatenated_archives", "1");
  } else if (packing == Packing::kCompressed) {
    // Not all of them: some would start other programs.
    for (const auto support :
         {archive_read_support_filter_xz, archive_read_support_filter_zstd, archive_read_support_filter_lz4,
          archive_read_support_filter_lzma, archive_read_support_filter_bzip2})
      support(handle);
    archive_read_support_format_raw(handle);
    archive_read_support_format_empty(handle);
  } else if (packing == Packing::kZip) {
    archive_read_support_format_zip_seekable(handle);
  } else {
    archive_read_support_format_ar(handle);
  }
  const auto lend = [](archive *, void *self, const void **bytes) -> la_ssize_t {
    auto &that = *static_cast<Archive *>(self);
    try {
      that.stream_.consume(std::exchange(that.lent_, 0));
      // libarchive gathers as much as a header claims for a name, which can be gigabytes.
      if (that.header_start_ && that.stream_.position() - *that.header_start_ > kLargestHeader)
        throw Problem(Status::kDamaged,
                      "the archive has a header of more than " + std::to_string(kLargestHeader >> 20) + " MiB");
      const std::string_view next = that.stream_.peek(1);
      *bytes = next.data();
      return static_cast<la_ssize_t>(that.lent_ = next.size());
    } catch (...) {
      that.outer_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if ((packing == Packing::kZip ? archive_read_open_fd(handle, whole->number(), Stream::kBufferBytes)
                                : archive_read_open(handle, this, nullptr, lend, nullptr)) != ARCHIVE_OK)
    fail();
  if (packing == Packing::kCompressed && compressions() == 0)
    throw Problem(Status::kDamaged, "the compressed file has a broken header");
}

// The first filter only passes the bytes on.
unsigned Archive::compressions() const { return static_cast<unsigned>(archive_filter_count(archive_.get()) - 1); }

std::optional<Archive::Member> Archive::next() {
  archive_entry *entry = nullptr;
  header_start_ = stream_.position();
  const int result = archive_read_next_header(archive_.get(), &entry);
  header_start_.reset();
  if (result == ARCHIVE_EOF) {
    check_end();
    return std::nullopt;
  }
  // Of the warnings, only those about a name's encoding mean no damage.
  const char *const warning = result == ARCHIVE_WARN ? archive_error_string(archive_.get()) : nullptr;
  if (result != ARCHIVE_OK && (warning == nullptr || std::strstr(warning, "be converted") == nullptr)) fail();
  if (archive_entry_is_encrypted(entry) != 0) throw Problem(Status::kNotUnderstood, "the archive is encrypted");
  const char *name = archive_entry_pathname(entry);
  if (name == nullptr) name = "(a name that is not UTF-8)";
  if (std::strncmp(name, "./", 2) == 0) name += 2;
  return Member{std::string(name, strnlen(name, kLongestName)), static_cast<std::uint64_t>(archive_entry_size(entry)),
                archive_entry_filetype(entry) == AE_IFREG || archive_entry_size(entry) > 0};
}

// libarchive takes a tar without its closing block, and an ar with a part of a header, as complete.
void Archive::check_end() const {
  if (outer_failure_) fail();
  archive *const handle = archive_.get();
  const int format = archive_format(handle) & ARCHIVE_FORMAT_BASE_MASK;
  const la_int64_t used = archive_filter_bytes(handle, 0);
  if ((format == ARCHIVE_FORMAT_TAR && used == archive_read_header_position(handle)) ||
      (format == ARCHIVE_FORMAT_AR && static_cast<std::uint64_t>(used) != stream_.position() + lent_))
    throw Problem(Status::kDamaged, "the archive is cut short");
}

std::size_t Archive::read(char *bytes, std::size_t count) {
  const la_ssize_t got = archive_read_data(archive_.get(), bytes, count);
  if (got < 0) fail();
  return static_cast<std::size_t>(got);
}

std::string_view Archive::lend() {
  const void *bytes = nullptr;
  std::size_t count = 0;
  la_int64_t offset = 0;
  const int result = archive_read_data_block(archive_.get(), &bytes, &count, &offset);
  if (result < ARCHIVE_OK) fail();
  return result == ARCHIVE_EOF ? std::string_view() : std::string_view(static_cast<const char *>(bytes), count);
}

void Archive::fail() const {
  if (outer_failure_) std::rethrow_exception(outer_failure_);
  const char *const message = archive_error_string(archive_.get());
  const std::string cause = message != nullptr ? message : "it is cut short";
  if (cause.rfind("Unsupported", 0) == 0) throw Problem(Status::kNotUnderstood, cause);
  throw Problem(Status::kDamaged, "the archive is broken or cut short: " + cause);
}

}  // namespace audit
