#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "tree/box_tree.hpp"

namespace abut::detail {

/// Three coordinates and a zero. Every supported processor has such vectors.
using FourFloats = float __attribute__((vector_size(16)));

/// Where a point is at time 0 and at time 1.
using MovingPoint = std::array<FourFloats, 2>;

inline MovingPoint moving_point(const Vec3& start, const Vec3& end) {
  const auto [x, y, z] = narrowed(start);
  const auto [u, v, w] = narrowed(end);
  return {FourFloats{x, y, z, 0}, FourFloats{u, v, w, 0}};
}

inline FourFloats lesser(FourFloats a, FourFloats b) { return a < b ? a : b; }
inline FourFloats greater(FourFloats a, FourFloats b) { return a > b ? a : b; }

/// Points that move at constant speed from one box to another keep within the boxes' blend.
struct MovingBox {
  MovingPoint low;
  MovingPoint high;
};

inline MovingBox joined(const MovingBox& a, const MovingBox& b) {
  return {{lesser(a.low[0], b.low[0]), lesser(a.low[1], b.low[1])},
          {greater(a.high[0], b.high[0]), greater(a.high[1], b.high[1])}};
}

/// Tests boxes from time 0 until a time of at most 1. A motion that they share cancels.
class MovingBoxTest {
 public:
  /// No coordinate of one box of each pair is beyond `reach`, nor any of the other beyond 2.
  MovingBoxTest(double until, double reach)
      : until_(static_cast<float>(std::clamp(until * (1 + 0x1p-20), 0x1p-20, 1.0))),
        rest_((1 - until_) * (1 - 0x1p-20F)),
        rounding_(static_cast<float>(0x1p-21 * reach + 0x1p-100)) {}

  /// False only if one gap is open at both ends of that time.
  [[nodiscard]] bool may_meet(const MovingBox& a, const MovingBox& b) const {
    const auto least_gaps = [&](const MovingPoint& low, const MovingPoint& high) {
      const FourFloats first = low[0] - high[0];
      return lesser(first, rest_ * first + until_ * (low[1] - high[1]));
    };
    const auto is_open = greater(least_gaps(a.low, b.high), least_gaps(b.low, a.high)) > rounding_;
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(is_open);
    return (halves[0] | halves[1]) == 0;
  }

 private:
  float until_;
  // It is cut by more than the errors that grow with a gap.
  float rest_;
  float rounding_;
};

}  // namespace abut::detail
