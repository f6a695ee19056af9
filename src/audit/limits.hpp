// What one PATH may hold. No real package comes near these; they keep a hostile one quick to refuse.
#pragma once

#include <cstddef>
#include <cstdint>

namespace audit {

inline constexpr unsigned kDeepestNesting = 4;
inline constexpr std::uint64_t kMostUnpackedBytes = std::uint64_t{64} << 30;
inline constexpr std::uint64_t kMostMembers = 1'000'000;
inline constexpr std::size_t kMostReportedFiles = 50'000;  // with device code or a problem
inline constexpr std::uint64_t kLargestHeader = 32 << 20;  // of a member

// In one file.
inline constexpr std::size_t kMostEntries = 250'000;
inline constexpr std::size_t kMostSections = 500'000;
inline constexpr std::size_t kMostDifferentImages = 256;
inline constexpr std::size_t kMostDifferentFatbins = 4096;
inline constexpr std::uint64_t kLargestTable = 256 << 20;  // of sections, relocations or names

}  // namespace audit
