#pragma once

#include <span>

#include "math/exact_values.hpp"
#include "shape/point_set.hpp"

namespace abut::detail {

// A raw value is exactly the sum of these two.
inline double nearest_part(Fixed64 a) { return static_cast<double>(a.raw); }
inline double rest_part(Fixed64 a) {
  return std::abs(nearest_part(a)) < 0x1p53
             ? 0
             : static_cast<double>(a.raw - static_cast<Int128>(nearest_part(a)));
}

inline Vec3 raw_doubles(const fixed::Vec3& a) {
  return {nearest_part(a.x), nearest_part(a.y), nearest_part(a.z)};
}

/// Points in Q32.32. It borrows them.
class FixedPoints final : public PointSet {
 public:
  explicit FixedPoints(std::span<const fixed::Vec3> points) : points_(points) {}

  [[nodiscard]] Index size() const override;
  [[nodiscard]] Vec3 approximate(Index point) const override;
  [[nodiscard]] bool precedes(Index a, Index b) const override;
  [[nodiscard]] int turn(Index a, Index b, Index c, int axis) const override;
  [[nodiscard]] int side(Index a, Index b, Index c, Index d) const override;

  /// The direction of (b - a) × (c - a), which is not zero, within a few ulps.
  [[nodiscard]] Vec3 unit_normal(Index a, Index b, Index c) const;

 private:
  [[nodiscard]] RealVec span(Index from, Index to) const;

  std::span<const fixed::Vec3> points_;
  mutable StackReals<std::size_t{32} << 10> numbers_;
};

}  // namespace abut::detail
