#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "abut/geometry.hpp"
#include "abut/pose.hpp"

// The operators are in abut::detail, so that they cannot collide with a user's own for Vec3.
namespace abut::detail {

/// The spacing of doubles at 1. One rounding costs at most half of it, relatively.
inline constexpr double epsilon = 0x1p-52;

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(double s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr Vec3 operator/(const Vec3& a, double s) { return {a.x / s, a.y / s, a.z / s}; }

constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr double squared_norm(const Vec3& a) { return dot(a, a); }

/// For vectors whose square neither overflows nor underflows; see `safe_norm`.
inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }

constexpr double coordinate(const Vec3& a, int axis) {
  if (axis == 0) return a.x;
  return axis == 1 ? a.y : a.z;
}
constexpr Vec3 unit_axis(int axis) {
  return {axis == 0 ? 1.0 : 0, axis == 1 ? 1.0 : 0, axis == 2 ? 1.0 : 0};
}

/// Each coordinate times its own factor.
constexpr Vec3 stretched(const Vec3& factors, const Vec3& a) {
  return {factors.x * a.x, factors.y * a.y, factors.z * a.z};
}

constexpr Vec3 min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Vec3 max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline Vec3 abs(const Vec3& a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
inline double max_abs(const Vec3& a) {
  return std::max(std::max(std::abs(a.x), std::abs(a.y)), std::abs(a.z));
}

/// Turns -0 into +0 and changes nothing else.
constexpr Vec3 without_negative_zero(const Vec3& a) { return a + Vec3{}; }

/// The power of two that takes `size` into [1, 2), or as near as a normal double allows.
/// Its reciprocal is exact too.
inline double unit_scale(double size) {
  const std::uint64_t exponent = (std::bit_cast<std::uint64_t>(size) >> 52) & 0x7ff;
  return std::bit_cast<double>((2046 - std::clamp<std::uint64_t>(exponent, 1, 2045)) << 52);
}

/// The length of any finite vector.
inline double safe_norm(const Vec3& a) {
  const double scale = unit_scale(max_abs(a));
  return norm(scale * a) / scale;
}

/// The direction of any finite, non-zero vector.
inline Vec3 normalized(const Vec3& a) {
  const Vec3 scaled = unit_scale(max_abs(a)) * a;
  return scaled / norm(scaled);
}

/// The part of `n` across the unit `axis`. Unlike a subtraction, it is perpendicular however short.
inline Vec3 across(const Vec3& n, const Vec3& axis) { return cross(cross(axis, n), axis); }

/// A unit vector perpendicular to the unit `axis`.
inline Vec3 perpendicular(const Vec3& axis) {
  const Vec3 v = std::abs(axis.x) < 0.6 ? Vec3{0, axis.z, -axis.y} : Vec3{-axis.z, 0, axis.x};
  return v / norm(v);
}

constexpr Vec3 operator*(const Matrix3& m, const Vec3& a) {
  return {dot(m[0], a), dot(m[1], a), dot(m[2], a)};
}
constexpr Vec3 transposed_times(const Matrix3& m, const Vec3& a) {
  return a.x * m[0] + a.y * m[1] + a.z * m[2];
}
constexpr Matrix3 transposed(const Matrix3& m) {
  return {{{m[0].x, m[1].x, m[2].x}, {m[0].y, m[1].y, m[2].y}, {m[0].z, m[1].z, m[2].z}}};
}
constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
  return {transposed_times(b, a[0]), transposed_times(b, a[1]), transposed_times(b, a[2])};
}

/// `Pose::to_world`, inline.
inline Vec3 to_world(const Pose& pose, const Vec3& point) {
  return pose.rotation.matrix() * point + pose.position.vec();
}

}  // namespace abut::detail
