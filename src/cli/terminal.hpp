// Text that is safe and tidy on a terminal.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace cli {

// With \xNN for each byte that is no printable character, or that could reorder the line.
std::string escaped(const std::string &text);

// `alignments` has an l or an r for each column.
void print_table(const std::vector<std::vector<std::string>> &rows, const std::string &alignments);

// One line on the standard error, if that is a terminal, and only once a run has taken a while.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine();

  void show(const std::string &path, std::uint64_t bytes);

 private:
  bool is_terminal_;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace cli
