// One element-wise reduction, laid out in guarded buffers and run on the back end.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness.hpp"
#include "reference.hpp"

// Offsets count the type's alignment. Destination i starts at dst_offset + i * dst_step, and so for sources.
struct Layout {
  std::size_t dst_offset = 0;
  std::size_t src_offset = 0;
  std::size_t src_step = 0;
  std::optional<std::size_t> in_place_source = std::nullopt;
  std::size_t n_dsts = 1;
  std::size_t dst_step = 0;
  std::optional<double> scale = std::nullopt;
  int stride_direction = 0;  // 1 or -1 for sources at a stride, src_step apart
};

// Fails the test unless every destination holds the same.
Bytes run_reduction(const std::vector<Bytes> &sources, const reference::Type &type, everyarch_op op,
                    const Layout &layout);

std::vector<Bytes> random_sources(const reference::Type &type, std::size_t n_srcs, std::size_t count);

void expect_reference(const std::vector<Bytes> &sources, const reference::Type &type, everyarch_op op,
                      const Layout &layout);
