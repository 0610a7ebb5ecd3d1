#pragma once

#include <array>
#include <cstddef>

#include "abut/fixed_geometry.hpp"
#include "abut/pose.hpp"
#include "math/vec.hpp"
#include "number/real_vec.hpp"
#include "number/rounding.hpp"
#include "runtime/workspace.hpp"

// From the public types to exact numbers. Fixed-point values count raw units.
namespace abut::detail {

/// Exact numbers on the stack. Only input that spans hundreds of binary orders spills to the heap.
template <std::size_t bytes>
struct StackReals {
  static_assert(bytes <= std::size_t{128} << 10, "a query must fit on a stack of 512 KiB");

  alignas(8) std::array<std::byte, bytes> memory;
  Reals reals{memory};
};

/// The same with more room than a stack can spare.
struct RoomyReals {
  Workspace workspace;
  Reals reals{workspace.memory()};
};

inline Real exactly(Reals& reals, double value) { return reals.number(value); }
inline Real exactly(Reals& reals, Fixed64 value) { return reals.integer(value.raw); }

inline RealVec exactly(Reals& reals, const Vec3& a) {
  return {exactly(reals, a.x), exactly(reals, a.y), exactly(reals, a.z)};
}
inline RealVec exactly(Reals& reals, const fixed::Vec3& a) {
  return {exactly(reals, a.x), exactly(reals, a.y), exactly(reals, a.z)};
}

inline RealRotation exactly(Reals& reals, const Rotation& rotation) {
  const auto [w, x, y, z] = rotation.quaternion();
  return {exactly(reals, w), exactly(reals, Vec3{x, y, z})};
}
inline RealRotation exactly(Reals& reals, const fixed::Rotation& rotation) {
  const auto [w, x, y, z] = rotation.quaternion();
  return {exactly(reals, w), exactly(reals, fixed::Vec3{x, y, z})};
}

/// Takes the unit ball, stretched by positive radii, back to a ball without dividing.
struct Unstretching {
  Unstretching(Reals& reals, const Vec3& radii) {
    const double unit = unit_scale(max_abs(radii));
    const auto [x, y, z] = unit * exactly(reals, radii);
    factors = unit * RealVec{y * z, z * x, x * y};
    radius = x * y * z;
  }

  RealVec factors;
  Real radius;
};

}  // namespace abut::detail
