#pragma once

#include <cmath>

#include "math/vec.hpp"

namespace abut::detail {

int exact_turn(const Vec2& a, const Vec2& b, const Vec2& c);
int exact_side(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);

/// More than a few products can lose to underflow, and far from slow subnormal arithmetic.
inline constexpr double underflow_loss = 0x1p-1000;

/// `orient2d` for finite points. An overflow fails the filter's test, as a small value does.
inline int turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  const double left = (b.x - a.x) * (c.y - a.y);
  const double right = (b.y - a.y) * (c.x - a.x);
  const double error = 2 * epsilon * (std::abs(left) + std::abs(right)) + underflow_loss;
  if (std::abs(left - right) > error) return left > right ? 1 : -1;
  return exact_turn(a, b, c);
}

/// `orient3d` for finite points, with the work on the first three shared between calls.
class OrientedPlane {
 public:
  OrientedPlane(const Vec3& a, const Vec3& b, const Vec3& c) : a_(a), b_(b), c_(c) {
    const Vec3 u = b - a;
    const Vec3 v = c - a;
    const Vec3 left = {u.y * v.z, u.z * v.x, u.x * v.y};
    const Vec3 right = {u.z * v.y, u.x * v.z, u.y * v.x};
    normal_ = left - right;
    // Each of the six terms passes through eight roundings.
    error_ = 4.5 * epsilon * (abs(left) + abs(right)) +
             Vec3{underflow_loss, underflow_loss, underflow_loss};
  }

  [[nodiscard]] int side(const Vec3& point) const {
    const Vec3 w = point - a_;
    const double height = dot(normal_, w);
    const bool is_sure = std::abs(height) > dot(error_, abs(w)) + underflow_loss;
    if (is_sure && std::isfinite(height)) return height > 0 ? 1 : -1;
    return exact_side(a_, b_, c_, point);
  }

 private:
  Vec3 a_, b_, c_;
  Vec3 normal_;
  Vec3 error_;
};

/// `orient3d` for finite points.
inline int side(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return OrientedPlane(a, b, c).side(d);
}

/// The point as seen from the positive end of an axis.
constexpr Vec2 seen_along(int axis, const Vec3& point) {
  return {coordinate(point, (axis + 1) % 3), coordinate(point, (axis + 2) % 3)};
}

/// The sign of one component of (b - a) × (c - a).
inline int turn_about(int axis, const Vec3& a, const Vec3& b, const Vec3& c) {
  return turn(seen_along(axis, a), seen_along(axis, b), seen_along(axis, c));
}

inline bool collinear(const Vec3& a, const Vec3& b, const Vec3& c) {
  return turn_about(0, a, b, c) == 0 && turn_about(1, a, b, c) == 0 && turn_about(2, a, b, c) == 0;
}

}  // namespace abut::detail
