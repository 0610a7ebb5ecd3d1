#pragma once

#include <array>

#include "abut/geometry.hpp"
#include "number/dyadic.hpp"

namespace abut::detail {

struct DyadicVec : std::array<Dyadic, 3> {};

inline DyadicVec exactly(const Vec3& a) { return {{Dyadic(a.x), Dyadic(a.y), Dyadic(a.z)}}; }

inline DyadicVec operator-(const DyadicVec& a, const DyadicVec& b) {
  return {{a[0] - b[0], a[1] - b[1], a[2] - b[2]}};
}
inline DyadicVec operator*(const Dyadic& s, const DyadicVec& a) {
  return {{s * a[0], s * a[1], s * a[2]}};
}
inline Dyadic dot(const DyadicVec& a, const DyadicVec& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline DyadicVec cross(const DyadicVec& a, const DyadicVec& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

}  // namespace abut::detail
