#pragma once

#include <algorithm>

#include "abut/geometry.hpp"

namespace abut::cli {

inline void extend(Bounds& bounds, const Vec3& point) {
  auto& [low, high] = bounds;
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

inline Vec3 centre_of(const Bounds& bounds) {
  const auto& [low, high] = bounds;
  return {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
}

}  // namespace abut::cli
