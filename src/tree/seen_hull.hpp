#pragma once

#include <array>
#include <cstddef>

#include "tree/heights.hpp"
#include "tree/taper.hpp"

namespace abut::detail {

/// The corners of a convex hull in a frame, from an origin of the hull's own. Where the hull is
/// nearly level its heights are tiny, and so keep digits that its coordinates lack.
struct SeenHull {
  struct Corner {
    Vec3 at;
    /// More than the error of `at.z`.
    double error;
    /// Of the end of the hull that it belongs to.
    double width;
  };

  /// A facet, from its highest corner if `way` is 1, and from its lowest if it is -1.
  void see(const Corners<3>& facet, const Matrix3& frame, double way);
  void see(const Taper& taper, const Matrix3& frame);

  [[nodiscard]] const Corner& furthest(const Vec3& direction) const {
    std::size_t best = 0;
    double most = dot(direction, corners[0].at);
    for (std::size_t i = 1; i < count; ++i) {
      const double reach = dot(direction, corners[i].at);
      best = reach > most ? i : best;
      most = std::max(most, reach);
    }
    return corners[best];
  }

  /// No point of the true hull reaches further from the origin.
  [[nodiscard]] double safe_reach(const Vec3& direction) const;

  /// In the world, scaled.
  Vec3 origin;
  /// The origin's z.
  DoubleDouble level;
  std::size_t count = 0;
  std::array<Corner, 8> corners;
};

}  // namespace abut::detail
