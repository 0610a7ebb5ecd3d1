#pragma once

#include <functional>

#include "solid/placed_solid.hpp"

namespace abut::detail {

/// Where points of a body have been found, with respect to a solid.
struct Places {
  bool inside = false;
  bool outside = false;

  void add(Location location) {
    inside |= location == Location::inside;
    outside |= location == Location::outside;
  }
};

/// A body that may pass into an open solid through a hole, where it meets no facet.
struct Visitor {
  Bounds bounds;
  /// One of its points.
  Vec3 seed;
  /// More than its points are off by.
  double rounding;
  std::function<bool(const PlacedSolid& lids)> meets;
  /// Its surface's nearest point.
  std::function<Vec3(const Vec3&)> nearest;
};

/// Samples the visitor where the winding number is greatest and least, if it is near a hole.
/// The samples are counted, so this is an estimate.
Places look_through_holes(const PlacedSolid& host, const Visitor& visitor);

}  // namespace abut::detail
