#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "convex/exact/body.hpp"
#include "math/vec.hpp"

namespace abut::detail::exact {

/// Lengths here are below 16, and come from inputs within 2^-41 of the exact ones by a few dozen
/// roundings.
inline constexpr double rough_padding = 0x1p-32;

/// The points within `radius` of the segment from centre - half to centre + half.
struct Blob {
  Vec3 centre;
  Vec3 half;
  double radius = 0;
  /// radius + |half|
  double reach = 0;
};

/// A body in doubles, in the pair's unit.
class RoughBody {
 public:
  RoughBody(const Body& body, double side, double unit);

  struct Top {
    Index vertex;
    Vec3 point;
  };

  /// The highest of these vertices or rims along the unit n, and its highest point.
  [[nodiscard]] Top top(const Vec3& n, std::span<const Index> vertices) const;
  /// For a polytope: a vertex that is nearly always the highest.
  [[nodiscard]] Top climb(const Vec3& n, Index start) const;

  /// Tells which vertices can be as high as `top` within `spread` of the unit n.
  class Rivalry {
   public:
    Rivalry(const RoughBody& body, const Vec3& n, double spread, Index top);

    [[nodiscard]] bool admits(Index vertex) const {
      const Vec3 drop = summit_ - body_.point(vertex, spoke_);
      const double lead = dot(local_, drop) - body_.padding_;
      // How fast the lead can change with the direction, squared.
      const double rate2 = cone_rate2_ > 0 ? cone_rate2_ : squared_norm(drop);
      return lead <= 0 || lead * lead <= spread_ * spread_ * rate2;
    }

    static constexpr std::size_t most_listed = 512;
    /// Lists the admitted vertices that admitted ones join to `top`, or none if they are too many.
    /// The vertices above any level are connected, so every true rival is among them.
    std::span<Index> flood(std::span<Index, most_listed> room) const;

   private:
    const RoughBody& body_;
    Vec3 local_;
    double spread_;
    Index top_;
    Vec3 spoke_;
    Vec3 summit_;
    double cone_rate2_ = 0;
  };

  /// Holds the points of a ridge or cell that support any direction within `spread` of n, as seen
  /// along n and turned by a right angle.
  [[nodiscard]] Blob seen(const Site& site, const Vec3& n, double spread) const;

 private:
  [[nodiscard]] Vec3 spoke_toward(const Vec3& local) const;

  [[nodiscard]] Vec3 point(Index index, const Vec3& spoke) const {
    if (body_.solid.topology != nullptr) return unit_ * body_.solid.vertices[index];
    return body_.skeleton.is_rim(index) ? corners_[index] + spoke : corners_[index];
  }

  const Body& body_;
  double unit_;
  /// For differences within this body, which may be far smaller than the pair.
  double padding_;
  Matrix3 rotation_;
  Vec3 disc_axis_;
  double radius_;
  std::array<Vec3, 4> corners_{};
};

}  // namespace abut::detail::exact
