#pragma once

#include <optional>

#include "abut/probes.hpp"
#include "convex/query.hpp"

namespace abut::detail {

/// `closest_surface_point` for a shape.
SurfacePoint surface_point_of(const BodyView& shape, const Vec3& point);

/// Zero if and only if the two meet, even where a gap rounds to zero.
double clearance_of(const Proximity& found);

/// A point of two shapes that meet, within 1e-12 of their size. `found` is their proximity.
Vec3 common_point(const BodyView& a, const BodyView& b, const Proximity& found);

/// One shape within another, and the closest points of their surfaces.
struct NestedShapes {
  Nesting nesting;
  ClosestPoints cover;
};

std::optional<NestedShapes> find_nesting(const BodyView& a, const BodyView& b,
                                         const Proximity& found);

/// Exact where the inner shape has vertices. A curved one may stick out by 1e-12 of the pair's
/// size.
inline std::optional<NestedShapes> nesting_of(const BodyView& a, const BodyView& b,
                                              const Proximity& found) {
  // A nested shape must move at least its own width to get out.
  const auto is_sunk = [&](const Core& core) {
    return -found.distance >= 1.99 * (core.ball + core.inner_radius);
  };
  if (found.relation != Relation::overlapping || (!is_sunk(a.core()) && !is_sunk(b.core())))
    return std::nullopt;
  return find_nesting(a, b, found);
}

/// `proximity`.
inline Proximity nested_proximity(const BodyView& a, const BodyView& b) {
  Proximity found = proximity_of(a, b);
  if (const std::optional<NestedShapes> nested = nesting_of(a, b, found))
    found.nesting = nested->nesting;
  return found;
}

/// `separation`, from their proximity.
Separation separation_of(const BodyView& a, const BodyView& b, const Proximity& found);

}  // namespace abut::detail
