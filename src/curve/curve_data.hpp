#pragma once

#include <vector>

#include "abut/curve.hpp"
#include "mesh/mesh_data.hpp"

namespace abut::detail {

class CellMap;
struct CurveRegion;

struct CurveData {
  std::vector<Loop> loops;
  /// The curve in the plane z = 0. Each segment is a facet whose last corner is repeated.
  Mesh sheet;
  Lazy<CurveRegion> region;
  Lazy<CellMap> cell_map;

  /// Throws InvalidInput.
  explicit CurveData(std::vector<Loop> given);

  static const CurveData& of(const Curve& curve) { return *curve.data_; }
};

constexpr Vec2 in_plane(const Vec3& point) { return {point.x, point.y}; }
constexpr Vec3 in_space(const Vec2& point) { return {point.x, point.y, 0}; }

constexpr std::size_t segment_count_of(const Loop& loop) {
  return loop.points.size() - (loop.closed || loop.points.size() == 1 ? 0 : 1);
}

/// It refers to the curve. The turn about Z rounds a point of the plane as Pose2::to_world does.
class PlacedCurve {
 public:
  PlacedCurve(const Curve& curve, const Pose2& pose)
      : PlacedCurve(MeshData::of(CurveData::of(curve).sheet), pose.direction(), pose.position()) {}
  PlacedCurve(const PlacedCurve&) = delete;

  [[nodiscard]] const PlacedFacets<2>& segments() const { return segments_; }
  [[nodiscard]] std::array<Vec2, 2> ends(std::size_t segment) const {
    const Corners<2> corners = segments_.corners(segment);
    return {in_plane(corners[0]), in_plane(corners[1])};
  }
  /// Rounded.
  [[nodiscard]] Vec3 to_local(const Vec2& point) const {
    return transposed_times(rotation_, in_space(point) - segments_.position);
  }

 private:
  PlacedCurve(const MeshData& sheet, const Vec2& turn, const Vec2& shift)
      : rotation_{{{turn.x, -turn.y, 0}, {turn.y, turn.x, 0}, {0, 0, 1}}},
        segments_(sheet.vertices, sheet.facets, sheet.tree, rotation_, in_space(shift)) {}

  Matrix3 rotation_;
  PlacedFacets<2> segments_;
};

}  // namespace abut::detail
