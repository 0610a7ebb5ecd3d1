#pragma once

#include <span>
#include <vector>

#include "abut/geometry.hpp"
#include "tree/box_sweep.hpp"

namespace abut::detail {

/// In order, every pair (i, j), i < j, of boxes within `limit` of each other along each axis.
/// Unless the limit is zero, pairs a little further apart come too.
std::vector<IndexPair> pairs_of_boxes_within(std::span<const Bounds> boxes, double limit);

}  // namespace abut::detail
