#pragma once

#include <cstdint>
#include <functional>

#include "tree/pair_frame.hpp"

namespace abut::detail {

/// A ray in a tree's frame. It starts again at the tree's ball, so that a far origin costs no
/// precision.
struct LocalRay {
  /// From the true origin to `start`, in the mesh's unit.
  double skipped;
  std::array<float, 3> start;
  std::array<float, 3> direction;
  /// What each box is grown by.
  float padding;
};

using FacetVisitor = std::function<void(std::uint32_t facet)>;

/// Calls `visit` once on every facet that the ray meets within `length`, and on a few others,
/// roughly from near to far. `visit` may shorten `length`. The direction is unit, up to rounding.
void search_ray(const PlacedTree& placed, const Vec3& origin, const Vec3& direction,
                const double& length, const FacetVisitor& visit);

}  // namespace abut::detail
