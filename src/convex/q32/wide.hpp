#pragma once

#include <array>
#include <cstdint>

#include "abut/fixed_geometry.hpp"
#include "math/vec.hpp"
#include "number/enclosure.hpp"

// Vectors of double-doubles, with the names that Vec3 has, so that one template serves both.
namespace abut::detail {

/// The same point as a Vec3 or a WideVec.
template <class Target>
Target converted(const Vec3& v) {
  using Number = decltype(Target::x);
  return {Number{v.x}, Number{v.y}, Number{v.z}};
}

using WideMatrix = std::array<WideVec, 3>;

inline const Vec3& high(const Vec3& v) { return v; }
inline Vec3 high(const WideVec& v) { return {high(v.x), high(v.y), high(v.z)}; }

inline WideVec operator*(const WideMatrix& m, const WideVec& a) {
  return {dot(m[0], a), dot(m[1], a), dot(m[2], a)};
}
inline WideVec transposed_times(const WideMatrix& m, const WideVec& a) {
  return a.x * m[0] + a.y * m[1] + a.z * m[2];
}

/// Exact.
inline DoubleDouble widened(Fixed64 value) {
  const std::int64_t low = value.raw & 0xffffffff;
  return exact_sum(static_cast<double>(value.raw - low), static_cast<double>(low));
}

inline WideMatrix wide_matrix(const fixed::Quaternion& q) {
  const DoubleDouble w = widened(q.w);
  const WideVec v = {widened(q.x), widened(q.y), widened(q.z)};
  const WideVec s = (DoubleDouble{2} / (w * w + dot(v, v))) * v;
  const WideVec sw = w * s;
  const WideVec sx = v.x * s;
  const WideVec sy = v.y * s;
  const DoubleDouble zz = v.z * s.z;
  const DoubleDouble one = {1};
  return {{{one - (sy.y + zz), sx.y - sw.z, sx.z + sw.y},
           {sx.y + sw.z, one - (sx.x + zz), sy.z - sw.x},
           {sx.z - sw.y, sy.z + sw.x, one - (sx.x + sy.y)}}};
}

}  // namespace abut::detail
