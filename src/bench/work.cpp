#include "bench/work.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>

#include "audit/words.hpp"
#include "bench/elements.hpp"

namespace bench {
namespace {

using audit::BadUsage;

// The plain kernels count in 32 bits.
constexpr std::ptrdiff_t kMost = 0x7fffffff;

std::string field(const char *name, std::size_t value, std::size_t usual) {
  return value == usual ? "" : std::string(" ") + name + "=" + std::to_string(value);
}

std::string setting_text(const Setting &setting) {
  return field("dst_offset", setting.dst_offset, 0) + field("src_offset", setting.src_offset, 0) +
         field("blocks", setting.blocks, 0);
}

// The words NAME=VALUE of a text. Each is taken once, so that those left over are unknown.
class Fields {
 public:
  explicit Fields(const std::vector<std::string> &words) {
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::size_t sign = words[i].find('=');
      if (sign == std::string::npos || !left_.emplace(words[i].substr(0, sign), words[i].substr(sign + 1)).second)
        throw BadUsage("'" + words[i] + "' in --work is no NAME=VALUE, or its name was given before.");
    }
  }

  std::string text(const std::string &name) {
    const auto found = left_.extract(name);
    if (found.empty()) throw BadUsage("--work lacks " + name + "=.");
    return found.mapped();
  }

  std::vector<std::ptrdiff_t> numbers(const std::string &name, std::ptrdiff_t least, std::ptrdiff_t most) {
    std::vector<std::ptrdiff_t> values;
    for (const std::string &word : audit::split(text(name), "x,")) {
      const char *const end = word.data() + word.size();
      const auto [stop, error] = std::from_chars(word.data(), end, values.emplace_back());
      if (error != std::errc{} || stop != end || values.back() < least || values.back() > most)
        throw BadUsage(name + "= in --work takes whole numbers from " + std::to_string(least) + " to " +
                       std::to_string(most) + ".");
    }
    return values;
  }

  std::size_t number(const std::string &name, std::ptrdiff_t least, std::ptrdiff_t most) {
    const std::vector<std::ptrdiff_t> values = numbers(name, least, most);
    if (values.size() != 1) throw BadUsage(name + "= in --work takes one number.");
    return static_cast<std::size_t>(values[0]);
  }

  std::size_t number_or(std::size_t usual, const std::string &name, std::ptrdiff_t least, std::ptrdiff_t most) {
    return left_.count(name) != 0 ? number(name, least, most) : usual;
  }

  void finish_with(Setting &setting) {
    setting = {number_or(0, "dst_offset", 0, 4095), number_or(0, "src_offset", 0, 4095),
               number_or(0, "blocks", 0, 65535)};
    if (!left_.empty()) throw BadUsage("this kind of --work has no " + left_.begin()->first + "=.");
  }

 private:
  std::map<std::string, std::string> left_;
};

void require_small(std::size_t bytes) {
  if (bytes > static_cast<std::size_t>(kMost)) throw BadUsage("each side of --work must be smaller than 2 GiB.");
}

StridedCopy read_copy(Fields fields) {
  StridedCopy copy;
  std::size_t bytes = copy.element_bytes = fields.number("element", 1, kMost);
  const std::vector<std::ptrdiff_t> extents = fields.numbers("extents", 1, kMost);
  const std::vector<std::ptrdiff_t> dst = fields.numbers("dst", -kMost, kMost);
  const std::vector<std::ptrdiff_t> src = fields.numbers("src", -kMost, kMost);
  fields.finish_with(copy);
  if (extents.empty() || extents.size() > EVERYARCH_MAX_DIMENSIONS || dst.size() != extents.size() ||
      src.size() != extents.size())
    throw BadUsage("extents=, dst= and src= in --work need equally many numbers, from 1 to " +
                   std::to_string(EVERYARCH_MAX_DIMENSIONS) + ".");
  for (std::size_t i = 0; i < extents.size(); ++i) {
    copy.dims.push_back({static_cast<std::size_t>(extents[i]), dst[i], src[i]});
    require_small(bytes *= copy.dims[i].extent);
  }
  require_small(std::max(copy.span(&Dimension::dst_stride), copy.span(&Dimension::src_stride)));
  return copy;
}

Sum read_sum(Fields fields) {
  Sum sum;
  const std::string type = fields.text("type");
  if (type != "f32" && type != "bf16" && type != "i8") throw BadUsage("type= in --work takes f32, bf16 or i8.");
  sum.type = type == "f32" ? EVERYARCH_F32 : type == "bf16" ? EVERYARCH_BF16 : EVERYARCH_I8;
  sum.count = fields.number("count", 1, kMost);
  sum.n_srcs = fields.number("sources", 1, EVERYARCH_MAX_STRIDED_SOURCES);
  sum.src_stride = fields.number_or(sum.bytes(), "src_stride", 0, kMost);
  sum.n_dsts = fields.number_or(1, "destinations", 1, EVERYARCH_MAX_DESTINATIONS);
  sum.dst_stride = fields.number_or(sum.bytes(), "dst_stride", 0, kMost);
  sum.listed = fields.number_or(0, "listed", 0, 1) != 0;
  fields.finish_with(sum);
  require_small(std::max((sum.n_srcs - 1) * sum.src_stride, (sum.n_dsts - 1) * sum.dst_stride) + sum.bytes());
  return sum;
}

}  // namespace

std::size_t StridedCopy::bytes() const {
  std::size_t all = element_bytes;
  for (const Dimension &dim : dims) all *= dim.extent;
  return all;
}

std::ptrdiff_t StridedCopy::origin(Side side) const {
  std::ptrdiff_t below = 0;
  for (const Dimension &dim : dims)
    if (dim.*side < 0) below -= static_cast<std::ptrdiff_t>(dim.extent - 1) * (dim.*side);
  return below;
}

std::size_t StridedCopy::span(Side side) const {
  std::size_t all = element_bytes;
  for (const Dimension &dim : dims) all += (dim.extent - 1) * static_cast<std::size_t>(std::abs(dim.*side));
  return all;
}

std::size_t Sum::bytes() const { return count * element_of(type).bytes; }

std::string joined(const std::vector<std::size_t> &extents) {
  std::string text;
  for (const std::size_t extent : extents) text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text;
}

std::string text_of(const StridedCopy &copy) {
  std::string text = "copy element=" + std::to_string(copy.element_bytes);
  const auto list = [&](const char *name, auto member) {
    for (std::size_t i = 0; i < copy.dims.size(); ++i)
      text += (i == 0 ? name : "x") + std::to_string(copy.dims[i].*member);
  };
  list(" extents=", &Dimension::extent);
  list(" dst=", &Dimension::dst_stride);
  list(" src=", &Dimension::src_stride);
  return text + setting_text(copy);
}

std::string text_of(const Sum &sum) {
  return std::string("sum type=") + element_of(sum.type).name + " count=" + std::to_string(sum.count) +
         " sources=" + std::to_string(sum.n_srcs) + field("src_stride", sum.src_stride, sum.bytes()) +
         field("destinations", sum.n_dsts, 1) + field("dst_stride", sum.dst_stride, sum.bytes()) +
         (sum.listed ? " listed=1" : "") + setting_text(sum);
}

Work read_work(const std::string &text) {
  const std::vector<std::string> words = audit::split(audit::normalised(text), " \t\r\n");
  if (!words.empty() && words[0] == "copy") return read_copy(Fields(words));
  if (!words.empty() && words[0] == "sum") return read_sum(Fields(words));
  throw BadUsage("--work starts with copy or sum.");
}

}  // namespace bench
