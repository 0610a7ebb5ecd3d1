#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "abut/bounding.hpp"
#include "abut/error.hpp"
#include "math/bounds.hpp"
#include "math/principal_axes.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/hull.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr Matrix3 world_axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The first axes that are tried, times the vertices: it bounds the time for a large hull.
constexpr std::size_t projection_budget = 200'000;
/// Up to this many edges, the common normal of each two is tried. A tetrahedron needs that.
constexpr std::size_t most_paired_edges = 18;
/// A box replaces the best so far only if it is smaller by more than rounding could explain.
constexpr double least_gain = 1e-12;

Bounds extent_along(const Matrix3& axes, std::span<const Vec3> points) {
  Bounds extent = empty_bounds;
  for (const Vec3& point : points) extent = merged(extent, axes * point);
  return extent;
}

// A side of the least rectangle about an anticlockwise polygon in z = 0, by rotating calipers.
Vec3 least_rectangle_side(std::span<const Vec3> polygon) {
  const auto at = [&](std::size_t i) { return polygon[i % polygon.size()]; };
  // Ahead, across and behind, as seen from the side in turn.
  std::array<std::size_t, 3> tops{};
  std::pair<double, Vec3> best = {infinity, {}};
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 ahead = normalized(at(i + 1) - at(i));
    const Matrix3 ways = {ahead, Vec3{-ahead.y, ahead.x, 0}, -ahead};
    for (std::size_t k = 0; k < 3; ++k) {
      std::size_t& top = tops[k];
      top = std::max(top, k == 0 ? i : tops[k - 1]);
      while (top < i + polygon.size() && dot(at(top + 1) - at(top), ways[k]) >= 0) ++top;
    }
    const double area = dot(at(tops[0]) - at(tops[2]), ahead) * dot(at(tops[1]) - at(i), ways[1]);
    if (area < best.first) best = {area, ahead};
  }
  return best.second;
}

// Finds the axes of a small box about points that are scaled to about a unit.
class AxesSearch {
 public:
  explicit AxesSearch(std::vector<Vec3> points) : points_(std::move(points)) { offer(world_axes); }

  /// The best box that has this axis follows from the outline seen along it.
  void try_axis(const Vec3& direction) {
    if (direction == Vec3{}) return;
    const Vec3 w = normalized(direction);
    const Vec3 u = perpendicular(w);
    const Vec3 v = cross(w, u);
    std::vector<Vec3> shadow;
    shadow.reserve(points_.size());
    for (const Vec3& point : points_) shadow.push_back({dot(u, point), dot(v, point), 0});
    std::vector<Vec3> outline;
    for (const Index i : flat_hull(DoublePoints(shadow), 2)) outline.push_back(shadow[i]);
    const Vec3 side = outline.size() < 2 ? Vec3{1, 0, 0} : least_rectangle_side(outline);
    offer({side.x * u + side.y * v, side.x * v - side.y * u, w});
  }

  /// Turns the best box about each of its own axes.
  void refine(std::size_t rounds) {
    for (double before = infinity; rounds > 0 && cost_ < before; --rounds) {
      before = cost_;
      const Matrix3 start = axes_;
      try_axis(start[0]);
      try_axis(start[1]);
    }
  }

  [[nodiscard]] const Matrix3& axes() const { return axes_; }

 private:
  void offer(const Matrix3& axes) {
    // With a little thickness, flat boxes are ranked by area, and thin ones by length.
    constexpr Vec3 thickness = {0x1p-30, 0x1p-30, 0x1p-30};
    const Bounds extent = extent_along(axes, points_);
    const Vec3 size = extent.max - extent.min + thickness;
    const double cost = size.x * size.y * size.z;
    if (cost >= cost_ * (1 - least_gain)) return;
    cost_ = cost;
    axes_ = axes;
  }

  std::vector<Vec3> points_;
  Matrix3 axes_ = world_axes;
  double cost_ = infinity;
};

// Largest first.
std::vector<Index> faces_by_area(const Polytope& hull, std::span<const Vec3> points) {
  std::vector<std::pair<double, Index>> ranked;
  for (Index face = 0; face < hull.face_vertices.size(); ++face) {
    const auto corners = hull.face_vertices[face];
    const auto spoke = [&](std::size_t i) { return points[corners[i]] - points[corners[0]]; };
    double area = 0;
    for (std::size_t i = 2; i < corners.size(); ++i) area += norm(cross(spoke(i - 1), spoke(i)));
    ranked.emplace_back(-area, face);
  }
  std::ranges::sort(ranked);
  std::vector<Index> faces(ranked.size());
  std::ranges::transform(ranked, faces.begin(), [](const auto& entry) { return entry.second; });
  return faces;
}

Matrix3 fitted_axes(const Polytope& hull) {
  const Bounds extent = extent_along(world_axes, hull.vertices);
  const double scale = unit_scale(max_abs(extent.max - extent.min));
  std::vector<Vec3> points;
  points.reserve(hull.vertices.size());
  for (const Vec3& vertex : hull.vertices) points.push_back(scale * (vertex - centre(extent)));

  AxesSearch search(points);
  const std::size_t tries = std::max<std::size_t>(projection_budget / points.size(), 3);
  std::vector<Index> faces = faces_by_area(hull, points);
  faces.resize(std::min(faces.size(), tries));
  for (const Index face : faces) search.try_axis(hull.normals[face]);
  const auto way = [&](std::size_t edge) {
    return points[hull.edges[edge].vertices[1]] - points[hull.edges[edge].vertices[0]];
  };
  for (std::size_t i = 0; hull.edges.size() <= most_paired_edges && i < hull.edges.size(); ++i) {
    search.try_axis(way(i));
    for (std::size_t j = 0; j < i; ++j) search.try_axis(cross(way(i), way(j)));
  }
  // On a finely meshed curved body no face is telling.
  Scatter scatter({});
  for (const Vec3& point : points) scatter.add(point);
  for (const Vec3& axis : scatter.principal_axes()) search.try_axis(axis);
  search.refine(std::min<std::size_t>(tries, 16));
  return search.axes();
}

Rotation rotation_to(const Matrix3& axes) { return Rotation::from_matrix(transposed(axes)); }

// Covers the rounding of a turned box whose points are within `reach` of its centre.
Vec3 padded(const Vec3& half_extents, double reach) {
  const double margin = 32 * epsilon * reach + 8 * std::numeric_limits<double>::denorm_min();
  return half_extents + Vec3{margin, margin, margin};
}

OrientedBox fit_hull(const Polytope& hull) {
  const Rotation rotation = rotation_to(fitted_axes(hull));
  const Matrix3& turn = rotation.matrix();
  const Vec3 limit = {max_coordinate, max_coordinate, max_coordinate};
  const Vec3 middle =
      max(-limit, min(limit, turn * centre(extent_along(transposed(turn), hull.vertices))));
  Vec3 half_extents;
  for (const Vec3& vertex : hull.vertices) {
    half_extents = max(half_extents, abs(transposed_times(turn, vertex - middle)));
  }
  return {{padded(half_extents, safe_norm(half_extents))}, {middle, rotation}};
}

// Its Y is `up`, and its X is `along` unless that is zero.
OrientedBox box_about(const Vec3& up, const Vec3& along, const Vec3& half_extents) {
  const Vec3 x = along == Vec3{} ? perpendicular(up) : along;
  return {{padded(half_extents, safe_norm(half_extents))},
          {{}, rotation_to({x, up, cross(x, up)})}};
}

}  // namespace

OrientedBox fit_box(std::span<const Vec3> points) {
  const StrictFloats strict;
  require_points(points, "points");
  return fit_hull(make_polytope(points));
}

OrientedBox fit_box(const Shape& shape) {
  const StrictFloats strict;
  const ShapeData& data = ShapeData::of(shape);
  const Core& core = data.prepared.core();
  if (core.is_half_space()) throw InvalidInput("shape", "no box holds a half-space");
  if (const auto* box = std::get_if<Box>(&data.description)) return {*box};
  if (!data.polytope.vertices.empty()) return fit_hull(data.polytope);
  if (core.is_smooth()) return {{core.radii}};
  if (core.is_point()) return {{{core.ball, core.ball, core.ball}}};
  if (!core.has_discs()) return box_about(core.direction, {}, {core.ball, core.reach, core.ball});
  const Round& round = core.round;
  return box_about(round.axis, round.along,
                   {round.half_length + round.radius, round.half_height, round.radius});
}

}  // namespace abut
