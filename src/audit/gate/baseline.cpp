#include "audit/gate/baseline.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <utility>

#include "audit/judge/catalogue.hpp"
#include "audit/judge/stable_names.hpp"
#include "audit/judge/units.hpp"
#include "audit/words.hpp"

namespace audit {
namespace {

constexpr const char *kHeading = "# everyarch baseline, version ";
constexpr const char *kVersion = "1";
constexpr const char *kLegend =
    "# Each line is an accepted gap: FILE KIND GPUS KERNEL. c++filt makes the kernels' names readable.";
constexpr const char *kAfterEveryLine = "\xff";
constexpr const char *kBlanks = " \t\f\v";
constexpr std::array kLackNames{"jit", "driver", "stub", "missing"};

bool is_short_number(const std::string &text, std::size_t most_digits) {
  return !text.empty() && text.size() <= most_digits && text.find_first_not_of(kDigits) == std::string::npos;
}

// For a message.
std::string excerpt(const std::string &word) {
  constexpr std::size_t longest = 60;
  return "'" + word.substr(0, longest) + (word.size() > longest ? "...'" : "'");
}

// One word of ASCII, which no editor changes.
std::string encoded(const std::string &name) {
  std::string word;
  for (const char letter : name) {
    std::array<char, 5> code{letter};
    const auto byte = static_cast<unsigned char>(letter);
    const bool starts_like_conflict = word.empty() && std::string_view("<=>|").find(letter) != std::string_view::npos;
    if (byte <= ' ' || byte > '~' || letter == '\\' || letter == '#' || starts_like_conflict)
      std::snprintf(code.data(), code.size(), "\\x%02x", byte);
    word += code.data();
  }
  return word;
}

std::string decoded(const std::string &word) {
  std::string name;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (word[at] != '\\') {
      name += word[at];
      continue;
    }
    const std::string code = normalised(word.substr(at + 1, 3));
    if (code.size() < 3 || code[0] != 'x' || code.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
      throw BadBaseline(excerpt(word) + " has a backslash that does not start a code such as \\x20");
    name += static_cast<char>(std::stoi(code.substr(1), nullptr, 16));
    at += code.size();
  }
  return name;
}

Lack lack_named(const std::string &word) {
  const auto *const name = std::find(kLackNames.begin(), kLackNames.end(), normalised(word));
  if (name == kLackNames.end())
    throw BadBaseline(excerpt(word) + " is no kind of gap; they are missing, stub, driver and jit");
  return static_cast<Lack>(name - kLackNames.begin());
}

// As in 8.6, future or 8.6x2. No product's name is taken, since what it stands for could change.
std::pair<unsigned, std::uint32_t> gpu_and_count(const std::string &item) {
  constexpr std::size_t most_count_digits = 9;
  const std::size_t times = item.find('x');
  const std::string gpu = item.substr(0, times);
  const std::string count = times == std::string::npos ? "1" : item.substr(times + 1);
  const bool is_dotted = gpu.size() > 2 && gpu[gpu.size() - 2] == '.';
  const std::string digits = is_dotted ? gpu.substr(0, gpu.size() - 2) + gpu.back() : "";
  if ((gpu != "future" && !is_short_number(digits, 4)) || !is_short_number(count, most_count_digits) ||
      std::stoul(count) == 0)
    throw BadBaseline(excerpt(item) + " is no compute capability such as 8.6, 8.6x2 or future");
  return {is_dotted ? static_cast<unsigned>(std::stoul(digits)) : kFuture,
          static_cast<std::uint32_t>(std::stoul(count))};
}

// In the order of the text.
std::vector<std::string> lines_of(const Site &site, const Lacks &lacks) {
  std::map<std::string, std::string> gpus_by_kind;
  for (const auto &[key, count] : lacks) {
    std::string &gpus = gpus_by_kind[name_of(key.second)];
    gpus += (gpus.empty() ? "" : ",") + capability_of(key.first) + (count > 1 ? "x" + std::to_string(count) : "");
  }
  std::vector<std::string> lines;
  lines.reserve(gpus_by_kind.size());
  for (const auto &[kind, gpus] : gpus_by_kind)
    lines.push_back(encoded(site.file).append(" ").append(kind).append(" ").append(gpus).append(" ") +
                    encoded(site.kernel));
  return lines;
}

// Without what editors add or paste.
std::string tidied(std::string_view raw) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  constexpr std::string_view no_break_space = "\xc2\xa0";
  std::string line;
  // At the end of what is kept, since taking one mark out can bring the halves of another together.
  for (const char letter : raw) {
    line += letter;
    if (letter == byte_order_mark.back()) take_ending(line, byte_order_mark);
    if (letter == no_break_space.back() && take_ending(line, no_break_space)) line += ' ';
  }
  line.erase(line.find_last_not_of(kBlanks) + 1);
  return line.erase(0, line.find_first_not_of(kBlanks));
}

std::optional<std::string> version_in(const std::string &line) {
  constexpr std::size_t longest_heading = 200;
  if (line[0] != '#' || line.size() > longest_heading || line.find('\0') != std::string::npos) return std::nullopt;
  const std::vector<std::string> words = split(normalised(line), " \t#,");
  if (words.size() < 4 || words[0] != "everyarch" || words[1] != "baseline" || words[2] != "version")
    return std::nullopt;
  return words[3];
}

class BaselineParser {
 public:
  Baseline parse(std::string_view text) && {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
      ++line_number_;
      take_line(tidied(text.substr(at, end - at)));
      at = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    if (!has_heading_) refuse_as_other();
    place_comments(baseline_.gaps.empty() ? "" : kAfterEveryLine, {});
    return std::move(baseline_);
  }

 private:
  [[noreturn]] static void refuse_as_other() {
    throw BadBaseline(std::string("it is no baseline, since it does not start with the line '") + kHeading + kVersion +
                      "'");
  }

  void take_line(const std::string &line) {
    if (line.empty()) {
      // A comment directly above the first gap is about that gap, and not about the file.
      if (baseline_.gaps.empty()) place_comments("", {});
      return;
    }
    if (++lines_ > kMostBaselineLines)
      throw BadBaseline("it has more than " + count_text(kMostBaselineLines) + " lines");
    if (const std::optional<std::string> version = version_in(line)) return take_heading(*version);
    if (line[0] != '#' && !has_heading_) refuse_as_other();
    try {
      if (line.find('\0') != std::string::npos) throw BadBaseline("it holds a zero byte");
      line[0] == '#' ? take_comment(line) : take_gap(line);
    } catch (const BadBaseline &fault) {
      throw BadBaseline("line " + std::to_string(line_number_) + " is damaged: " + fault.what() +
                        ". Correct or delete that line");
    }
    if (gaps_ > kMostBaselineGaps) throw BadBaseline("it has more than " + count_text(kMostBaselineGaps) + " gaps");
  }

  void take_heading(const std::string &version) {
    if (version != kVersion)
      throw BadBaseline("it is a baseline of version " + excerpt(version) + ", and this everyarch reads only version " +
                        kVersion + ". Use a newer everyarch");
    has_heading_ = true;
  }

  void take_comment(const std::string &text) {
    // Joining two files leaves a second heading.
    if (const std::optional<std::string> version = version_in(text)) return take_heading(*version);
    if (text != kLegend) baseline_.comments.push_back({text, {}, {}});
  }

  void take_gap(std::string line) {
    for (const char *const mark : {"<<<<<<<", "=======", ">>>>>>>", "|||||||"})
      if (line.rfind(mark, 0) == 0 && (line.size() == 7 || line[7] == ' '))
        throw BadBaseline("it marks a conflict of a merge");
    if (const std::size_t comment = line.find('#'); comment != std::string::npos) {
      take_comment(line.substr(comment));
      line.erase(comment);
    }
    if (std::any_of(line.begin(), line.end(),
                    [](char letter) { return letter != '\t' && static_cast<unsigned char>(letter) < ' '; }))
      throw BadBaseline("it holds a control character");
    // Before it is split, so that a line of blanks cannot use up the memory.
    constexpr std::ptrdiff_t most_separators = 10'000;
    if (std::count_if(line.begin(), line.end(), [](char letter) {
          return letter == ' ' || letter == '\t' || letter == ',' || letter == '/' || letter == '\\';
        }) > most_separators)
      throw BadBaseline("it has too many words");
    const std::vector<std::string> words = split(line, kBlanks);
    if (words.size() < 4) throw BadBaseline("it does not have the four words FILE KIND GPUS KERNEL");
    const Lack lack = lack_named(words[1]);
    Lacks lacks;
    for (std::size_t i = 2; i + 1 < words.size(); ++i)
      for (const std::string &item : split(normalised(words[i]), ",")) {
        const auto [gpu, count] = gpu_and_count(item);
        lacks[{gpu, lack}] = count;
      }
    if (lacks.empty()) throw BadBaseline("it names no GPU");
    // So that a name may be pasted from a report, and a later release may take more out of the names.
    const Site site{file_identity(decoded(words[0])), kernel_identity(decoded(words.back()))};
    if (placed_ < baseline_.comments.size()) place_comments(lines_of(site, lacks)[0], site);
    gaps_ += lacks.size();
    // A merge may leave a line twice.
    Lacks &known = baseline_.gaps[site];
    for (const auto &[key, count] : lacks) known[key] = std::max(known[key], count);
  }

  // Only the first of a run of comments is given its place, and the others follow it.
  void place_comments(const std::string &next_line, const Site &site) {
    if (placed_ == baseline_.comments.size()) return;
    Baseline::Comment &first = baseline_.comments[placed_];
    for (std::size_t i = placed_ + 1; i < baseline_.comments.size(); ++i)
      first.text += "\n" + baseline_.comments[i].text;
    first.next_line = next_line;
    first.site = site;
    baseline_.comments.resize(++placed_);
  }

  Baseline baseline_;
  bool has_heading_ = false;
  std::size_t line_number_ = 0;
  std::size_t lines_ = 0;
  std::size_t gaps_ = 0;
  std::size_t placed_ = 0;  // comments
};

// With its kernel, or else where that kernel's line would stand.
std::string place_of(const Baseline::Comment &comment, const Gaps &gaps) {
  const auto gap = gaps.find(comment.site);
  if (gap == gaps.end()) return comment.next_line;
  const std::vector<std::string> lines = lines_of(gap->first, gap->second);
  return lines.empty() || std::count(lines.begin(), lines.end(), comment.next_line) > 0 ? comment.next_line : lines[0];
}

}  // namespace

const char *name_of(Lack lack) { return kLackNames.at(static_cast<std::size_t>(lack)); }

std::uint64_t count_gaps(const Gaps &gaps) {
  std::uint64_t total = 0;
  for (const auto &[site, lacks] : gaps)
    for (const auto &[key, count] : lacks) total += count;
  return total;
}

Baseline parse_baseline(std::string_view text) {
  if (text.substr(0, 2) == "\xff\xfe" || text.substr(0, 2) == "\xfe\xff")
    throw BadBaseline("it is in UTF-16. Save it as UTF-8");
  if (text.size() > kLargestBaseline)
    throw BadBaseline("it is larger than " + std::to_string(kLargestBaseline >> 20) + " MiB");
  return BaselineParser().parse(text);
}

std::string text_of(const Baseline &baseline) {
  // A comment comes before the line whose place it has.
  std::multimap<std::string, const std::string *> lines;
  for (const Baseline::Comment &comment : baseline.comments)
    lines.emplace(place_of(comment, baseline.gaps), &comment.text);
  for (const auto &[site, lacks] : baseline.gaps)
    for (std::string &line : lines_of(site, lacks)) lines.emplace(std::move(line), nullptr);
  std::string text = std::string(kHeading) + kVersion + "\n" + kLegend + "\n";
  bool is_at_top = true;
  for (const auto &[place, comment] : lines) {
    if (!place.empty() && std::exchange(is_at_top, false)) text += "\n";
    text += (comment != nullptr ? *comment : place) + "\n";
  }
  return text;
}

}  // namespace audit
