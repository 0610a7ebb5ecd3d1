#pragma once

#include <cstdint>

#include "tree/box_fit.hpp"

namespace abut::detail {

/// The facets of one node, in the tree's frame.
struct LeafFacets {
  SlotTriangles corners;
  /// Equal for corners that are exactly equal, and only for those.
  std::array<Slots<std::int32_t>, 3> names;
};

/// A bit for each pair of slots: `node_width` times the first, plus the second.
using SlotPairs = std::uint64_t;

/// `pairs`, less nearly all those whose facets have no common point outside the hull of their
/// common corners. Which of those stay varies with the processor.
SlotPairs pairs_that_may_cross(const LeafFacets& a, const LeafFacets& b, SlotPairs pairs);

}  // namespace abut::detail
