#pragma once

#include <optional>

#include "convex/gjk.hpp"
#include "shape/core.hpp"
#include "slide/planes.hpp"

// Quick looks at a shape and a facet, which spare most calls of the convex engine.
namespace abut::detail::sliding {

/// A shape at a place. It refers to its core and rotation.
struct PlacedCore {
  const Core& core;
  const Matrix3& rotation;
  Vec3 place;

  /// Without the ball.
  [[nodiscard]] Vec3 support(const Vec3& direction) const {
    return place + rotation * core_support(core, transposed_times(rotation, direction));
  }
};

/// Whether a point is over a facet, whose winding gives the unit `normal`, and more than `margin`
/// from its edges.
inline bool is_over(const Vec3& point, const Triangle& facet, const Vec3& normal, double margin) {
  const auto is_within = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) > 2 * margin * max_abs(to - from);
  };
  const auto& [a, b, c] = facet.points;
  return is_within(a, b) && is_within(b, c) && is_within(c, a);
}

struct FacetGap {
  Plane plane;
  /// The facet's nearest point, if the plane's gap is the distance to within the noise.
  std::optional<Vec3> point;
};

/// A few steps of GJK from the core's point `start`, until a plane `will_do` or is the best.
/// Empty if that takes longer, or the core meets the facet. Fourth powers must be in range.
template <class WillDo>
std::optional<FacetGap> gap_to_facet(const PlacedCore& shape, const Triangle& facet,
                                     const Vec3& start, double noise, const WillDo& will_do) {
  constexpr int most_steps = 5;
  const auto& [a, b, c] = facet.points;
  SimplexSlots corners = {a, b, c};
  SimplexSlots points = {start - a, start - b, start - c};
  SimplexNearest nearest = nearest_on_simplex(points, 0b111);
  std::optional<FacetGap> found;
  gjk<false>(points, nearest, most_steps, [&](int slot) {
    const double length = norm(nearest.point);
    if (!(length > 0)) return false;
    const Vec3 normal = (1 / length) * nearest.point;
    corners[slot] = facet.points[scan_vertices(facet.points, normal)];
    points[slot] = shape.support(-normal) - corners[slot];
    const double gap = dot(normal, points[slot]);
    const Plane plane = {normal, gap - shape.core.ball - dot(normal, shape.place)};
    if (will_do(plane)) {
      found = {plane};
    } else if (length - gap <= noise && gap > 16 * noise) {
      Vec3 point;
      for (int i = 0; i < 4; ++i) point = point + nearest.weights[i] * corners[i];
      found = {plane, point};
    }
    return !found;
  });
  return found;
}

}  // namespace abut::detail::sliding
