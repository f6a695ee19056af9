// Archives and compressed files, through libarchive.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "audit/stream.hpp"

struct archive;

namespace audit {

enum class Packing { kNone, kCompressed, kArchive, kZip, kStaticArchive, kThinArchive };

// By content. Throws for a kind of archive that cannot be opened.
Packing packing_of(Stream &stream);

class Archive {
 public:
  struct Member {
    std::string name;  // "" for the content of a compressed file
    std::uint64_t declared_bytes;
    bool is_file;
  };

  // `whole` is the same file, or null. With it a zip's members come from its directory, so none can be missed.
  Archive(Stream &stream, Packing packing, const Descriptor *whole);

  // Layers of compression, one inside the other.
  [[nodiscard]] unsigned compressions() const;
  std::optional<Member> next();
  // Of the member that next() gave.
  std::size_t read(char *bytes, std::size_t count);

 private:
  [[noreturn]] void fail() const;

  Stream &stream_;
  std::size_t lent_ = 0;
  // An exception must not pass through libarchive.
  std::exception_ptr outer_failure_;
  std::unique_ptr<archive, int (*)(archive *)> archive_;
};

}  // namespace audit
