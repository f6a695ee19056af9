#pragma once

#include "bench/layouts.hpp"
#include "bench/library_calls.hpp"

namespace bench {

// Adds strided copies to one group. Each name ends in the size of an element.
class ShapeGroup {
 public:
  ShapeGroup(Cases &cases, const Rig &rig, const char *name) : cases_(cases), rig_(rig), name_(name) {}

  void add(const std::string &name, const StridedCopy &copy) const {
    cases_.push_back(case_of(rig_, name_, name + " of " + size_text(copy.element_bytes), copy));
  }
  void pack_and_unpack(const std::string &name, const StridedCopy &pack) const {
    add("pack " + name, pack);
    add("unpack " + name, inverse(pack));
  }
  void permute(const std::string &name, std::size_t element, const Extents &extents, const Extents &order) const {
    add(name + (name.empty() ? "" : " ") + joined(extents), permutation(element, extents, order));
  }

 private:
  Cases &cases_;
  const Rig &rig_;
  const char *name_;
};

}  // namespace bench
