#include "bench/report.hpp"

#include <algorithm>
#include <cmath>

#include "bench/options.hpp"

namespace bench {
namespace {

constexpr std::size_t kWorstShown = 12;

const char *name_of(Mode mode) {
  return mode == Mode::kStream || mode == Mode::kHeldStream ? "stream" : mode == Mode::kGraph ? "graph" : "wall";
}

double ratio_of(const Row &row) { return row.times.fastest_peer().seconds / row.times.ours; }
double share_of_copy(const Row &row) { return row.times.dense_copy / row.times.ours; }
double gb_per_second(const Row &row) { return static_cast<double>(row.work->traffic) / row.times.ours / 1e9; }
double per_block(const Row &row) {
  return row.work->blocks != 0 ? gb_per_second(row) / static_cast<double>(row.work->blocks) : 0;
}

// 0 stands for a figure that does not exist.
std::string figure(double value, int decimals, const char *unit = "") {
  std::array<char, 32> text{};
  if (value != 0) std::snprintf(text.data(), text.size(), "%.*f%s", decimals, value, unit);
  return text.data();
}

struct Summary {
  const Row *first;
  std::size_t rows = 0;
  std::size_t ratios = 0;
  double log_ratios = 0;
  const Row *worst = nullptr;
  double lowest_share = HUGE_VAL;
  double highest_share = 0;

  void add(const Row &row) {
    ++rows;
    lowest_share = std::min(lowest_share, row.share_of_ceiling);
    highest_share = std::max(highest_share, row.share_of_ceiling);
    if (row.times.peers.empty()) return;
    ++ratios;
    log_ratios += std::log(ratio_of(row));
    if (worst == nullptr || ratio_of(row) < ratio_of(*worst)) worst = &row;
  }
};

}  // namespace

void print_summaries(const std::vector<Row> &rows, std::FILE *out) {
  std::vector<Summary> summaries;
  for (const Row &row : rows) {
    const auto known = std::find_if(summaries.begin(), summaries.end(), [&](const Summary &summary) {
      return summary.first->work->group == row.work->group && summary.first->mode == row.mode;
    });
    (known != summaries.end() ? *known : summaries.emplace_back(Summary{&row})).add(row);
  }
  const char *const columns = "%-11s %-6s %5s %8s %8s %11s %12s  %s\n";
  std::fputc('\n', out);
  std::fprintf(out, columns, "group", "mode", "rows", "ceiling", "to", "mean ratio", "worst ratio", "at");
  for (const Summary &summary : summaries) {
    const bool has_peers = summary.worst != nullptr;
    std::fprintf(out, columns, summary.first->work->group.c_str(), name_of(summary.first->mode),
                 std::to_string(summary.rows).c_str(), figure(100 * summary.lowest_share, 1, "%").c_str(),
                 figure(100 * summary.highest_share, 1, "%").c_str(),
                 figure(has_peers ? std::exp(summary.log_ratios / static_cast<double>(summary.ratios)) : 0, 2).c_str(),
                 figure(has_peers ? ratio_of(*summary.worst) : 0, 2).c_str(),
                 has_peers ? summary.worst->work->name.c_str() : "");
  }
}

void extend_table(const std::vector<Row> &rows, std::FILE *out) {
  const char *const columns = "%-11s %-44s %-6s %9s %7s %7s %10s %9s %6s  %s\n";
  const Row &row = rows.back();
  if (rows.size() == 1 || row.work->group != rows[rows.size() - 2].work->group) {
    std::fputc('\n', out);
    std::fprintf(out, columns, "group", "case", "mode", "ours us", "ceiling", "of copy", "GB/s/block", "peer us",
                 "ratio", "peer");
  }
  const PeerTime peer = row.times.fastest_peer();
  std::fprintf(out, columns, row.work->group.c_str(), row.work->name.c_str(), name_of(row.mode),
               figure(row.times.ours * 1e6, 2).c_str(), figure(100 * row.share_of_ceiling, 1, "%").c_str(),
               figure(share_of_copy(row), 2).c_str(), figure(per_block(row), 1).c_str(),
               figure(peer.seconds * 1e6, 2).c_str(), figure(ratio_of(row), 2).c_str(), peer.name.c_str());
}

void print_worst(const std::vector<Row> &rows, std::FILE *out) {
  std::vector<const Row *> swept;
  for (const Row &row : rows)
    if (is_sweep(row.work->group)) swept.push_back(&row);
  if (swept.empty()) return;
  std::sort(swept.begin(), swept.end(), [](const Row *a, const Row *b) { return ratio_of(*a) < ratio_of(*b); });
  swept.resize(std::min(swept.size(), kWorstShown));
  std::fprintf(out, "\nThe worst of the sweep:\n%6s %7s  %s\n", "ratio", "of copy", "to run it again");
  for (const Row *row : swept)
    std::fprintf(out, "%6.2f %7.2f  %s\n", ratio_of(*row), share_of_copy(*row), command_for(*row->work).c_str());
}

void print_csv_heading(std::FILE *out) {
  std::fputs(
      "group,case,mode,ours_us,peer,peer_us,ratio,share_of_ceiling,share_of_copy,gb_per_s,gb_per_s_per_block,"
      "other_peers_us,work\n",
      out);
}

// No text has a comma or a quote.
void print_csv_row(const Row &row, std::FILE *out) {
  std::string others;
  for (std::size_t i = 1; i < row.times.peers.size(); ++i)
    others += (i > 1 ? "|" : "") + row.times.peers[i].name + "=" + figure(row.times.peers[i].seconds * 1e6, 3);
  const PeerTime peer = row.times.fastest_peer();
  std::fprintf(out, "%s,%s,%s,%.3f,%s,%s,%s,%s,%s,%s,%s,%s,%s\n", row.work->group.c_str(), row.work->name.c_str(),
               name_of(row.mode), row.times.ours * 1e6, peer.name.c_str(), figure(peer.seconds * 1e6, 3).c_str(),
               figure(ratio_of(row), 3).c_str(), figure(row.share_of_ceiling, 4).c_str(),
               figure(share_of_copy(row), 3).c_str(), figure(gb_per_second(row), 2).c_str(),
               figure(per_block(row), 2).c_str(), others.c_str(), row.work->text.c_str());
}

}  // namespace bench
