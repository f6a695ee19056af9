// The results, for people and for programs.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "bench/measure.hpp"

namespace bench {

struct Row {
  const Case *work;
  Mode mode;
  Times times;
  double share_of_ceiling;  // 0 where none applies
};

// Prints the last row, after a heading where one is due.
void extend_table(const std::vector<Row> &rows, std::FILE *out);
void print_summaries(const std::vector<Row> &rows, std::FILE *out);
// The rows of the sweeps that have the lowest ratios, each with the command that runs it again.
void print_worst(const std::vector<Row> &rows, std::FILE *out);

void print_csv_heading(std::FILE *out);
void print_csv_row(const Row &row, std::FILE *out);

}  // namespace bench
