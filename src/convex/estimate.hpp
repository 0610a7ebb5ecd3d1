#pragma once

#include "abut/proximity.hpp"
#include "convex/pair.hpp"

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
/// relation is proven only if they exclude zero. Otherwise the answer is all zeros.
Proximity estimate(const Placed& a, const Placed& b, DistanceBounds& bounds);

/// The feature of a body that supports a unit world direction. `scale` is the pair's.
Feature feature_along(const Placed& body, const Vec3& direction, double scale);

}  // namespace abut::detail::floating
