#include "abut/fixed_shape.hpp"

#include <algorithm>

#include "runtime/strict_floats.hpp"
#include "shape/description.hpp"
#include "shape/fixed_points.hpp"
#include "shape/fixed_shape_data.hpp"
#include "shape/hull.hpp"

namespace abut::detail {

namespace {

double rounded(Fixed64 a) { return static_cast<double>(a.raw); }
Vec3 rounded(const fixed::Vec3& a) { return raw_doubles(a); }

Point rounded(const fixed::Point& /*point*/) { return {}; }
Sphere rounded(const fixed::Sphere& s) { return {rounded(s.radius)}; }
Box rounded(const fixed::Box& s) { return {rounded(s.half_extents)}; }

Segment rounded(const fixed::Segment& s) { return {{rounded(s.points[0]), rounded(s.points[1])}}; }

Triangle rounded(const fixed::Triangle& s) {
  return {{rounded(s.points[0]), rounded(s.points[1]), rounded(s.points[2])}};
}

Hull rounded(const fixed::Hull& s) {
  Hull hull = {std::vector<Vec3>(s.points.size())};
  std::ranges::transform(s.points, hull.points.begin(), raw_doubles);
  return hull;
}

Capsule rounded(const fixed::Capsule& s) {
  return {rounded(s.radius), rounded(s.length), rounded(s.axis)};
}

Cylinder rounded(const fixed::Cylinder& s) {
  return {rounded(s.radius), rounded(s.height), rounded(s.axis)};
}

Cone rounded(const fixed::Cone& s) {
  return {rounded(s.radius), rounded(s.height), rounded(s.axis)};
}

CircleSlab rounded(const fixed::CircleSlab& s) {
  return {rounded(s.radius), rounded(s.half_thickness)};
}

CapsuleSlab rounded(const fixed::CapsuleSlab& s) {
  return {rounded(s.radius), rounded(s.length), rounded(s.half_thickness), rounded(s.axis)};
}

Prism rounded(const fixed::Prism& s) {
  Prism prism = {.half_thickness = rounded(s.half_thickness)};
  for (const auto& [x, z] : s.footprint) prism.footprint.push_back({rounded(x), rounded(z)});
  return prism;
}

void build_polytope(std::span<const fixed::Vec3> points, FixedShapeData& data) {
  std::vector<Vec3> doubles(points.size());
  std::ranges::transform(points, doubles.begin(), raw_doubles);
  if (std::ranges::all_of(doubles, [](const Vec3& point) { return max_abs(point) < 0x1p53; })) {
    data.polytope = make_polytope(doubles);
    for (const Index point : data.polytope.source) data.vertices.push_back(points[point]);
    return;
  }
  const FixedPoints exact(points);
  Polytope& hull = data.polytope = {hull_topology(exact)};
  for (const Index point : hull.source) {
    data.vertices.push_back(points[point]);
    hull.vertices.push_back(rounded(points[point]));
  }
  for (std::size_t face = 0; face < hull.face_vertices.size(); ++face) {
    const auto corner = [&](std::size_t i) { return hull.source[hull.face_vertices[face][i]]; };
    hull.normals.push_back(exact.unit_normal(corner(0), corner(1), corner(2)));
  }
}

}  // namespace

}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

Shape::Shape(Description description) {
  const StrictFloats strict;
  auto data = std::make_shared<FixedShapeData>();
  // Rounding keeps every sign, so the same fields are at fault.
  std::visit([&](const auto& kind) { data->rounded = rounded(kind); }, description);
  validate_fields(data->rounded);
  if (const auto* prism = std::get_if<Prism>(&description)) {
    require_convex_footprint(FixedPoints(outline_of<Vec3>(*prism)));
  }
  const auto points =
      std::visit([](const auto& kind) { return points_of<Vec3>(kind); }, description);
  if (!points.empty()) build_polytope(points, *data);

  const Polytope& hull = data->polytope;
  data->is_degenerate = std::holds_alternative<Triangle>(description) && hull.dimension < 2;
  data->is_prepared = std::ranges::none_of(hull.edges, [&](const Edge& edge) {
    return hull.vertices[edge.vertices[0]] == hull.vertices[edge.vertices[1]];
  });
  if (data->is_prepared) data->prepared.prepare(data->rounded, hull);
  data->description = std::move(description);
  data_ = std::move(data);
}

const Shape::Description& Shape::description() const noexcept { return data_->description; }

}  // namespace abut::fixed
