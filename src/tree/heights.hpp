#pragma once

#include "math/vec.hpp"
#include "number/double_double.hpp"

// What the bounds that are good to the last bit share: see docs/mesh-method.md. Coordinates are
// scaled by a power of two, so that none reaches 2.
namespace abut::detail {

/// More than the errors of a height in double-doubles together with the kernel's.
inline constexpr double height_rounding = 0x1p-88;

/// More than the errors of a few operations in plain doubles.
inline constexpr double plain_rounding = 0x1p-44;

/// Below this, a scaled coordinate's underflow could show in a difference.
inline constexpr double least_exact_height = 0x1p-500;

[[gnu::always_inline]] inline DoubleDouble wide_dot(const Vec3& a, const Vec3& b) {
  return sum_of(exact_product(a.x, b.x), exact_product(a.y, b.y), exact_product(a.z, b.z));
}

/// The hypotenuse, rounded as the kernel rounds, of a little less than `gap` over the length of the
/// direction that it was measured with, and a distance across that direction.
[[gnu::flatten]] inline double slant(const DoubleDouble& gap, const DoubleDouble& squared_up,
                                     double squared_aside) {
  const DoubleDouble rise =
      gap.high > 2 * height_rounding ? gap - DoubleDouble{height_rounding} : DoubleDouble{};
  const DoubleDouble square = rise * rise / squared_up + DoubleDouble{squared_aside};
  return square.high > height_rounding * height_rounding ? rounded_root(square) : 0;
}

}  // namespace abut::detail
