#pragma once

#include "math/vec.hpp"

namespace abut::detail {

constexpr Vec3 vector_part(const Quaternion& q) { return {q.x, q.y, q.z}; }

constexpr Quaternion from_parts(double w, const Vec3& v) { return {w, v.x, v.y, v.z}; }

/// Exactly the same rotation, with components that can be multiplied.
inline Quaternion near_unit(const Quaternion& q) {
  const double scale = unit_scale(std::max(std::abs(q.w), max_abs(vector_part(q))));
  return from_parts(scale * q.w, scale * vector_part(q));
}

/// The rotation `q`, and then `p`.
constexpr Quaternion product(const Quaternion& p, const Quaternion& q) {
  const Vec3 u = vector_part(p);
  const Vec3 v = vector_part(q);
  return from_parts(p.w * q.w - dot(u, v), p.w * v + q.w * u + cross(u, v));
}

}  // namespace abut::detail
