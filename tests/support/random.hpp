#pragma once

#include <cstdint>

#include "abut/pose.hpp"
#include "math/vec.hpp"

namespace abut::test {

/// SplitMix64: the same sequence everywhere, unlike the standard distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// From `low` to `high`, both included.
  int integer(int low, int high) {
    return low + static_cast<int>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }

  /// In the cube of this half side about the origin.
  Vec3 point(double reach = 1) {
    return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)};
  }

  Vec3 direction() {
    for (;;) {
      const Vec3 v = point();
      const double length = detail::norm(v);
      if (length > 0.1 && length < 1) return detail::normalized(v);
    }
  }

  Rotation rotation() {
    for (;;) {
      const Vec3 v = point();
      const double w = uniform(-1, 1);
      if (w * w + detail::squared_norm(v) < 1) return {w, v.x, v.y, v.z};
    }
  }

  Pose pose(double reach = 1) { return {point(reach), rotation()}; }

 private:
  std::uint64_t state_;
};

}  // namespace abut::test
