#pragma once

#include <vector>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// A moving body's contact with a fixed one.
struct Footing {
  Index body = 0;
  Index pair = 0;
  /// Before this refresh.
  bool acted = false;
  /// For `choose_footings`.
  double gap = 0;
};

/// Takes the facets and fixed bodies as one ground: a pair ceases to act if its normal is only that
/// of an inner edge or a seam. The list is reordered.
void choose_footings(WorldData& world, std::vector<Footing>& footings);

}  // namespace abut::detail::dynamics
