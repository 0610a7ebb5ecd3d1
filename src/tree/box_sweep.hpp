#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace abut::detail {

using IndexPair = std::array<std::uint32_t, 2>;

/// Axis-aligned boxes, a list for each side, in order of `low[0]`. Eight entries must follow the
/// last box, with `low[0]` infinite; no other number may be.
struct BoxRow {
  std::array<std::vector<float>, 3> low;
  std::array<std::vector<float>, 3> high;
};

/// Appends the pairs of boxes, among the first `count`, that share a point.
void sweep_row(const BoxRow& row, std::size_t count, std::vector<IndexPair>& pairs);

}  // namespace abut::detail
