// The command line.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "audit/words.hpp"
#include "bench/case.hpp"
#include "bench/work.hpp"

namespace bench {

using audit::BadUsage;

struct Options {
  bool help = false;
  bool version = false;
  bool quick = false;
  bool brief = false;
  bool cached = false;
  std::optional<std::string> csv;  // "-" for the standard output
  // Empty ones let all through.
  std::set<std::string> groups;
  std::set<std::size_t> sizes;
  std::set<std::string> types;
  std::set<std::string> parts_of_names;
  // A sweep runs the works, or else so many random ones.
  std::vector<Work> works;
  std::size_t count = 200;
  std::size_t seed = 1;

  [[nodiscard]] bool wants_gpu() const;
  [[nodiscard]] bool pick(const Case &work) const;
  // Throws unless each type, size and part of a name is known, and some case is picked.
  void check_filters(const Cases &cases) const;
};

bool is_sweep(const std::string &group);
// What runs a case of a sweep again.
std::string command_for(const Case &work);

const char *usage();
Options read_options(int argc, char **argv);

}  // namespace bench
