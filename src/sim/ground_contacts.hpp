#pragma once

#include <vector>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// A moving body's contact with a fixed one.
struct GroundContact {
  Index body = 0;
  Index pair = 0;
  /// Before this refresh.
  bool acted = false;
  /// For `choose_ground_contacts`.
  double gap = 0;
};

/// Takes the facets and fixed bodies as one ground: a pair ceases to act if its normal is only that
/// of an inner edge or a seam. The list is reordered.
void choose_ground_contacts(WorldData& world, std::vector<GroundContact>& grounded);

}  // namespace abut::detail::dynamics
