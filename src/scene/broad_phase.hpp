#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/geometry.hpp"
#include "abut/threads.hpp"

namespace abut::detail {

using IndexPair = std::array<std::uint32_t, 2>;

/// Every pair (i, j) with i < j whose closed boxes share a point, in order.
std::vector<IndexPair> overlapping_pairs(std::span<const Bounds> boxes);

}  // namespace abut::detail
