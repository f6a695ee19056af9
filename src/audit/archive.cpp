#include "audit/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <cstring>
#include <utility>

#include "audit/contents.hpp"

namespace audit {

using namespace std::string_view_literals;

Packing packing_of(Stream &stream) {
  const std::string_view start = stream.peek(512);
  const auto has = [start](std::string_view magic, std::size_t at = 0) {
    return start.size() >= at && start.substr(at, magic.size()) == magic;
  };
  const auto has_any = [&has](std::initializer_list<std::string_view> magics) {
    for (const std::string_view magic : magics)
      if (has(magic)) return true;
    return false;
  };
  if (has("ustar\0"sv, 257) || has("ustar  \0"sv, 257) ||
      has_any({"070701", "070702", "070707", "\xed\xab\xee\xdb", "!<arch>\ndebian-binary"}))
    return Packing::kArchive;
  if (has_any({"PK\3\4", "PK\5\6"})) return Packing::kZip;
  if (has("!<arch>\n")) return Packing::kStaticArchive;
  if (has("!<thin>\n")) return Packing::kThinArchive;
  // gzip, xz, zstd, zstd after a frame to skip, LZ4, LZMA and bzip2.
  if (has_any({"\x1f\x8b\x08",
               "\xfd"
               "7zXZ",
               "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18", "\x04\x22\x4d\x18", "\x5d\0\0\x80\0"sv, "\x5d\0\0\0\x04"sv}) ||
      (has("BZh") && has("1AY&SY", 4)))
    return Packing::kCompressed;
  // A search would find nothing in these, and so call them empty.
  if (has_any({"7z\xbc\xaf\x27\x1c", "Rar!\x1a\x07", "hsqs", "MSCF\0\0\0\0"sv, "LZIP\x01", "\x89LZO"}))
    throw Problem(Status::kNotUnderstood, "this kind of archive is not opened; unpack it first");
  return Packing::kNone;
}

Archive::Archive(Stream &stream, Packing packing, const Descriptor *whole)
    : stream_(stream), archive_(archive_read_new(), archive_read_free) {
  archive *const handle = archive_.get();
  if (handle == nullptr) throw std::bad_alloc();
  if (packing == Packing::kZip) {
    whole != nullptr ? archive_read_support_format_zip_seekable(handle)
                     : archive_read_support_format_zip_streamable(handle);
  } else {
    // Not all of them: some would start other programs.
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_filter_lz4, archive_read_support_filter_lzma, archive_read_support_filter_bzip2,
          archive_read_support_filter_rpm, archive_read_support_format_tar, archive_read_support_format_cpio,
          archive_read_support_format_ar})
      support(handle);
    if (packing == Packing::kCompressed) archive_read_support_format_raw(handle);
  }
  const auto lend = [](archive *, void *self, const void **bytes) -> la_ssize_t {
    auto &that = *static_cast<Archive *>(self);
    try {
      that.stream_.consume(std::exchange(that.lent_, 0));
      const std::string_view next = that.stream_.peek(1);
      *bytes = next.data();
      return static_cast<la_ssize_t>(that.lent_ = next.size());
    } catch (...) {
      that.outer_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  const bool seeks = packing == Packing::kZip && whole != nullptr;
  if ((seeks ? archive_read_open_fd(handle, whole->number(), Stream::kBufferBytes)
             : archive_read_open(handle, this, nullptr, lend, nullptr)) != ARCHIVE_OK)
    fail();
  if (packing == Packing::kCompressed && compressions() == 0)
    throw Problem(Status::kDamaged, "the compressed file has a broken header");
}

unsigned Archive::compressions() const {
  unsigned count = 0;
  for (int i = 0; i < archive_filter_count(archive_.get()); ++i) {
    const int filter = archive_filter_code(archive_.get(), i);
    if (filter != ARCHIVE_FILTER_NONE && filter != ARCHIVE_FILTER_RPM) ++count;
  }
  return count;
}

std::optional<Archive::Member> Archive::next() {
  archive_entry *entry = nullptr;
  const int result = archive_read_next_header(archive_.get(), &entry);
  if (result == ARCHIVE_EOF && !outer_failure_) return std::nullopt;
  // A warning is about a name's encoding, or an attribute.
  if (result != ARCHIVE_OK && result != ARCHIVE_WARN) fail();
  if (archive_entry_is_encrypted(entry) != 0) throw Problem(Status::kNotUnderstood, "the archive is encrypted");
  const char *name = archive_entry_pathname(entry);
  if (name == nullptr) name = "(a name that is not UTF-8)";
  if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) name = "";
  return Member{std::strncmp(name, "./", 2) == 0 ? name + 2 : name,
                static_cast<std::uint64_t>(archive_entry_size(entry)),
                archive_entry_filetype(entry) == AE_IFREG || archive_entry_size(entry) > 0};
}

std::size_t Archive::read(char *bytes, std::size_t count) {
  const la_ssize_t got = archive_read_data(archive_.get(), bytes, count);
  if (got < 0) fail();
  return static_cast<std::size_t>(got);
}

void Archive::fail() const {
  if (outer_failure_) std::rethrow_exception(outer_failure_);
  const char *const message = archive_error_string(archive_.get());
  const std::string cause = message != nullptr ? message : "it is cut short";
  if (cause.rfind("Unsupported", 0) == 0) throw Problem(Status::kNotUnderstood, cause);
  throw Problem(Status::kDamaged, "the archive is broken or cut short: " + cause);
}

}  // namespace audit
