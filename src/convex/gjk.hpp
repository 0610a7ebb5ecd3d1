#pragma once

#include <bit>

#include "convex/simplex_solver.hpp"

namespace abut::detail {

/// The Gilbert-Johnson-Keerthi iteration (1988): it brings a simplex of points of a convex set
/// toward the origin. `nearest` is the simplex's nearest point, and may start with an empty mask.
///
/// Each step calls `support(slot)`, which puts the set's farthest point toward the origin in
/// `points[slot]`, or returns false to stop. `accept(next, slot)` may then refuse the new nearest
/// point, which stops it too. Returns false if instead the origin is enclosed or the steps run out.
///
/// With `always_gains`, `support` promises a point that comes nearer, which saves work.
template <bool always_gains, class Support, class Accept>
bool gjk(const SimplexSlots& points, SimplexNearest& nearest, int most_steps,
         const Support& support, const Accept& accept) {
  for (int step = 0; step < most_steps && nearest.mask != 0xf; ++step) {
    const int slot = std::countr_one(nearest.mask);
    if (!support(slot)) return true;
    const SimplexNearest next = nearest_on_simplex(points, nearest.mask | 1U << slot,
                                                   always_gains ? slot : simplex::no_slot);
    if (!accept(next, slot)) return true;
    nearest = next;
  }
  return false;
}

template <bool always_gains, class Support>
bool gjk(const SimplexSlots& points, SimplexNearest& nearest, int most_steps,
         const Support& support) {
  return gjk<always_gains>(points, nearest, most_steps, support,
                           [](const SimplexNearest&, int) { return true; });
}

/// From one end of a simplex of two points to the other. A short vector to a segment leans along it
/// by rounding, which a long edge would magnify, so callers take the direction across this.
inline Vec3 simplex_edge(const SimplexSlots& points, unsigned mask) {
  return points[std::countr_zero(mask)] - points[std::bit_width(mask) - 1];
}

}  // namespace abut::detail
