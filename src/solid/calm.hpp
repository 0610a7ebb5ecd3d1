#pragma once

#include <cmath>

#include "solid/placed_solid.hpp"

namespace abut::detail {

/// Whether the open lump's winding number keeps clear of every half in a ball of the world frame.
/// The lump then begins and ends there only at facets, as a closed one does.
inline bool is_calm(const PlacedSolid& body, const Vec3& centre, double radius) {
  const auto [least, most] = body.solid().border.range(body, centre, radius);
  return most + 2 * winding_margin < std::floor(least - 2 * winding_margin + 0.5) + 0.5;
}

}  // namespace abut::detail
