#pragma once

#include "abut/proximity.hpp"
#include "convex/filter/pair.hpp"

// The floating-point stage. It never allocates, and it says when it is unsure.
// Callers hold StrictFloats.
namespace abut::detail::floating {

/// The exact signed distance lies between these.
struct DistanceBounds {
  double low = -infinity;
  double high = infinity;

  [[nodiscard]] bool is_bounded() const { return low > -infinity; }
  [[nodiscard]] bool excludes(double distance) const { return low > distance || high < distance; }
};

/// If `bounds` come back finite, the answer is as accurate as `proximity` promises, but its
/// relation is proven only if they exclude zero. Otherwise the answer means nothing.
Proximity estimate(const Placed& a, const Placed& b, DistanceBounds& bounds);

/// The witnesses are relative to `origin`.
inline Proximity assemble(double distance, const Vec3& normal, const Vec3& origin, const Vec3& on_a,
                          const Vec3& on_b, const Feature& feature_a, const Feature& feature_b) {
  return {distance > 0 ? Relation::separated : Relation::overlapping,
          distance,
          without_negative_zero(normal),
          on_a + origin,
          on_b + origin,
          0.5 * (on_a + on_b) + origin,
          without_negative_zero(-0.5 * distance * normal),
          feature_a,
          feature_b};
}

/// The feature of a body that supports a unit world direction. `scale` is the pair's.
Feature feature_along(const Placed& body, const Vec3& direction, double scale);

}  // namespace abut::detail::floating
