#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "overlap/depth_field.hpp"

namespace abut::detail {

/// A triangle, which may be degenerate, or a tetrahedron.
struct SimplexCell {
  std::array<Vec3, 4> points;
  std::size_t count = 3;

  [[nodiscard]] std::span<const Vec3> corners() const { return std::span(points).first(count); }

  [[nodiscard]] Vec3 at(const std::array<double, 4>& weights) const {
    Vec3 offset;
    for (std::size_t i = 1; i < count; ++i) offset = offset + weights[i] * (points[i] - points[0]);
    return points[0] + offset;
  }
  [[nodiscard]] Vec3 centroid() const {
    const double share = 1 / static_cast<double>(count);
    return at({share, share, share, share});
  }

  template <class Function>
  [[nodiscard]] double greatest(const Function& function) const {
    double top = -infinity;
    for (const Vec3& corner : corners()) top = std::max(top, function(corner));
    return top;
  }
  [[nodiscard]] double radius_about(const Vec3& point) const {
    return std::sqrt(greatest([&](const Vec3& corner) { return squared_norm(corner - point); }));
  }
  [[nodiscard]] double highest(const CuttingPlane& plane) const {
    return greatest([&](const Vec3& corner) { return plane.height(corner); });
  }
  [[nodiscard]] double lowest(const CuttingPlane& plane) const {
    return -highest({plane.point, -plane.normal});
  }
  [[nodiscard]] bool straddles(const CuttingPlane& plane, double slack) const {
    return highest(plane) > slack && lowest(plane) < -slack;
  }

  /// False only if the wall does not divide it.
  [[nodiscard]] bool may_be_cut_by(const Wall& wall, double slack) const {
    if (!straddles(wall.plane(), slack)) return false;
    if (wall.facet == no_facet) return true;
    // Its section by the wall's plane must reach within each of the facet's edges.
    const std::array fences = {wall.fence(0), wall.fence(1), wall.fence(2)};
    std::array<bool, 3> is_reached{};
    for (const Vec3& high : corners()) {
      const double above = wall.plane().height(high);
      for (const Vec3& low : corners()) {
        const double below = wall.plane().height(low);
        if (above < 0 || below >= 0) continue;
        const Vec3 point = high + above / (above - below) * (low - high);
        for (std::size_t i = 0; i < 3; ++i) is_reached[i] |= fences[i].height(point) <= slack;
      }
    }
    return is_reached[0] && is_reached[1] && is_reached[2];
  }

  /// The two cells that share a new corner on the edge from corner `i` to corner `j`.
  [[nodiscard]] std::array<SimplexCell, 2> split(std::size_t i, std::size_t j, double share) const {
    std::array halves = {*this, *this};
    halves[0].points[j] = halves[1].points[i] = points[i] + share * (points[j] - points[i]);
    return halves;
  }

  /// At the middle of its longest edge.
  [[nodiscard]] std::array<SimplexCell, 2> halves() const {
    std::tuple<double, std::size_t, std::size_t> longest;
    for (std::size_t i = 1; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j)
        longest = std::max(longest, {squared_norm(points[i] - points[j]), i, j});
    }
    return split(std::get<1>(longest), std::get<2>(longest), 0.5);
  }

  /// Calls `take` on up to six cells that make it up, and do not straddle the plane.
  template <class Take>
  void cut(const CuttingPlane& plane, double slack, const Take& take, int depth = 0) const {
    const auto [low, high] = std::ranges::minmax_element(
        corners(), {}, [&](const Vec3& corner) { return plane.height(corner); });
    const double below = plane.height(*low);
    const double above = plane.height(*high);
    if (depth == 4 || below >= -slack || above <= slack) return take(*this);
    const auto index = [&](auto corner) {
      return static_cast<std::size_t>(&*corner - points.data());
    };
    for (const SimplexCell& part : split(index(low), index(high), below / (below - above)))
      part.cut(plane, slack, take, depth + 1);
  }
};

/// Six tetrahedra that fill a box.
inline std::array<SimplexCell, 6> cells_of(const Bounds& box) {
  std::array<SimplexCell, 6> cells;
  for (int i = 0; i < 6; ++i) {
    const int first = i / 2;
    const int last = (first + 1 + i % 2) % 3;
    cells[static_cast<std::size_t>(i)] = {
        {box.min, with_coordinate(box.min, first, coordinate(box.max, first)),
         with_coordinate(box.max, last, coordinate(box.min, last)), box.max},
        4};
  }
  return cells;
}

}  // namespace abut::detail
