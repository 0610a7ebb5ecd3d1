#include "abut/fixed_shape.hpp"

#include <algorithm>
#include <utility>

#include "abut/shape_fields.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/fixed_points.hpp"
#include "shape/fixed_shape_data.hpp"
#include "shape/hull.hpp"

namespace abut::detail {

namespace {

/// Takes the points that two lists are the parts of.
std::vector<fixed::Vec3> take_exact_points(std::vector<Vec3>& nearest, std::vector<Vec3>& rests) {
  const auto sum = [](double a, double b) {
    return Fixed64{static_cast<std::int64_t>(static_cast<Int128>(a) + static_cast<Int128>(b))};
  };
  std::vector<fixed::Vec3> points(nearest.size());
  std::ranges::transform(std::exchange(nearest, {}), std::exchange(rests, {}), points.begin(),
                         [&](const Vec3& a, const Vec3& b) {
                           return fixed::Vec3{sum(a.x, b.x), sum(a.y, b.y), sum(a.z, b.z)};
                         });
  return points;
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
    hull.vertices.push_back(doubles[point]);
  }
  for (std::size_t face = 0; face < hull.face_vertices.size(); ++face) {
    const auto corner = [&](std::size_t i) { return hull.source[hull.face_vertices[face][i]]; };
    hull.normals.push_back(exact.unit_normal(corner(0), corner(1), corner(2)));
  }
}

}  // namespace

Shape::Description in_doubles(const fixed::Shape::Description& given, double (*part)(Fixed64)) {
  std::vector<double> numbers;
  std::size_t list_size = 0;
  for_each_field(given, [&](std::string_view, const auto& member) {
    if constexpr (requires { member.capacity(); }) list_size = member.size();
    for_each_number(member, [&](Fixed64 raw) { numbers.push_back(part(raw)); });
  });
  Shape::Description description = blank_description(type_of(given));
  auto next = numbers.begin();
  for_each_field(description, [&](std::string_view, auto& member) {
    if constexpr (requires { member.capacity(); }) member.resize(list_size);
    for_each_number(member, [&](double& number) { number = *next++; });
  });
  return description;
}

}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

Shape::Shape(Description description) {
  const StrictFloats strict;
  auto data = std::make_shared<FixedShapeData>();
  // Rounding keeps every sign, so the same fields are at fault.
  const abut::Shape::Description nearest = in_doubles(description, nearest_part);
  validate_fields(nearest);
  Anatomy& anatomy = data->anatomy = anatomy_of(nearest);
  Anatomy& rests = data->rests = anatomy_of(in_doubles(description, rest_part));
  // An axis that is no field is the same in both.
  if (rests.axis == anatomy.axis) rests.axis = {};
  const auto outline = take_exact_points(anatomy.outline, rests.outline);
  const auto points = take_exact_points(anatomy.corners, rests.corners);
  if (!outline.empty()) require_convex_footprint(FixedPoints(outline));
  if (!points.empty()) build_polytope(points, *data);

  const Polytope& hull = data->polytope;
  data->is_degenerate = std::holds_alternative<Triangle>(description) && hull.dimension < 2;
  data->is_prepared = std::ranges::none_of(hull.edges, [&](const Edge& edge) {
    return hull.vertices[edge.vertices[0]] == hull.vertices[edge.vertices[1]];
  });
  if (data->is_prepared) data->prepared.prepare(anatomy, hull);
  data->description = std::move(description);
  data_ = std::move(data);
}

const Shape::Description& Shape::description() const noexcept { return data_->description; }

}  // namespace abut::fixed
