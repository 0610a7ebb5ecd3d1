#pragma once

#include <optional>

#include "abut/geometry.hpp"

namespace abut::detail {

struct RayMeeting {
  /// Within 2^-40 of its own size.
  double t;
  /// Perpendicular to the triangle, of any length; zero if the ray runs in its plane.
  Vec3 normal;
};

/// The first point origin + t * direction, t >= 0, of the triangle. Whether there is one is exact.
std::optional<RayMeeting> first_meeting(const Vec3& origin, const Vec3& direction,
                                        const Triangle& triangle);

}  // namespace abut::detail
