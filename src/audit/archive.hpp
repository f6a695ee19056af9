// Archives and compressed files, through libarchive.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "audit/stream.hpp"

struct archive;
struct z_stream_s;

namespace audit {

enum class Packing { kNone, kGzip, kCompressed, kArchive, kRpm, kDebian, kZip, kStaticArchive, kThinArchive };

// By content. Throws for a kind of archive that cannot be opened.
Packing packing_of(Stream &stream);

// The least size that the symbol table of a static or thin archive implies, for one cut between members.
std::uint64_t indexed_bytes(Stream &stream);

// Goes to the payload, which is a cpio archive, compressed or not, and tells its packing.
Packing skip_rpm_headers(Stream &stream);

// libarchive 3.6 does not verify gzip's checksum.
class Gzip {
 public:
  explicit Gzip(Stream &stream);
  std::string_view lend();

 private:
  Stream &stream_;
  std::vector<char> buffer_ = std::vector<char>(Stream::kBufferBytes);
  bool between_parts_ = false;
  std::unique_ptr<z_stream_s, void (*)(z_stream_s *)> state_;
};

// A compressed file is an archive of one member.
class Archive {
 public:
  struct Member {
    std::string name;
    std::uint64_t declared_bytes;
    bool is_file;
  };

  // `whole` is the same file. Only a zip needs it, to take the members from its directory so that none is missed.
  Archive(Stream &stream, Packing packing, const Descriptor *whole);

  // Layers of compression, one inside the other.
  [[nodiscard]] unsigned compressions() const;
  std::optional<Member> next();
  // Of the member that next() gave.
  std::size_t read(char *bytes, std::size_t count);
  // The same without a copy, for a compressed file, which has no holes.
  std::string_view lend();

 private:
  void check_end() const;
  [[noreturn]] void fail() const;

  Stream &stream_;
  std::size_t lent_ = 0;
  std::optional<std::uint64_t> header_start_;  // while one is being read
  // An exception must not pass through libarchive.
  std::exception_ptr outer_failure_;
  std::unique_ptr<archive, int (*)(archive *)> archive_;
};

}  // namespace audit
