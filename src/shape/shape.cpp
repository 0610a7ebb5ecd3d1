#include "abut/shape.hpp"

#include <span>
#include <string>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/hull.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

void require_points(std::span<const Vec3> points, const std::string& field) {
  require_point_count(points.size(), field);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (is_coordinate(points[i])) continue;
    require_coordinate(points[i], field + "[" + std::to_string(i) + "]");
  }
}

void validate(const Point& /*point*/) {}
void validate(const Segment& segment) { require_points(segment.points, "points"); }
void validate(const Triangle& triangle) { require_points(triangle.points, "points"); }
void validate(const Hull& hull) { require_points(hull.points, "points"); }
void validate(const Sphere& sphere) { require_length(sphere.radius, "radius"); }
void validate(const HalfSpace& half_space) { require_direction(half_space.normal, "normal"); }

void validate(const Box& box) {
  const auto [x, y, z] = box.half_extents;
  for (const double extent : {x, y, z}) require_length(extent, "half_extents");
}

void validate(const Capsule& capsule) {
  require_length(capsule.radius, "radius");
  require_length(capsule.length, "length");
  require_direction(capsule.axis, "axis");
}

template <class Kind>
requires std::same_as<Kind, Cylinder> || std::same_as<Kind, Cone>
void validate(const Kind& shape) {
  require_length(shape.radius, "radius");
  require_length(shape.height, "height");
  require_direction(shape.axis, "axis");
}

void validate(const CircleSlab& slab) {
  require_length(slab.radius, "radius");
  require_length(slab.half_thickness, "half_thickness");
}

void validate(const CapsuleSlab& slab) {
  validate(Capsule{slab.radius, slab.length, slab.axis});
  require_length(slab.half_thickness, "half_thickness");
  if (slab.axis.y != 0) {
    throw InvalidInput("axis", "has y = " + to_text(slab.axis.y) + ", but must have y = 0");
  }
}

void validate(const Prism& prism) {
  std::vector<Vec3> outline;
  outline.reserve(prism.footprint.size());
  for (const auto [x, z] : prism.footprint) outline.push_back({x, 0, z});
  require_points(outline, "footprint");
  require_length(prism.half_thickness, "half_thickness");
  require_convex_footprint(DoublePoints(outline));
}

Polytope polytope_of(const Point& /*point*/) { return make_polytope(std::array<Vec3, 1>{}); }

Polytope polytope_of(const Box& box) {
  const auto [x, y, z] = box.half_extents;
  std::array<Vec3, 8> corners;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    corners[i] = {(i & 1) != 0 ? x : -x, (i & 2) != 0 ? y : -y, (i & 4) != 0 ? z : -z};
  }
  return make_polytope(corners);
}

Polytope polytope_of(const Prism& prism) {
  std::vector<Vec3> corners;
  for (const auto [x, z] : prism.footprint) {
    corners.push_back({x, -prism.half_thickness, z});
    corners.push_back({x, prism.half_thickness, z});
  }
  return make_polytope(corners);
}

template <class Kind>
Polytope polytope_of(const Kind& shape) {
  if constexpr (requires { shape.points; }) {
    return make_polytope(shape.points);
  } else {
    return {};
  }
}

}  // namespace

Shape::Shape(Description description) {
  const StrictFloats strict;
  std::visit([](const auto& kind) { validate(kind); }, description);
  auto data = std::make_shared<ShapeData>();
  data->polytope = std::visit([](const auto& kind) { return polytope_of(kind); }, description);
  data->description = std::move(description);
  data->prepared.prepare(data->description, data->polytope);
  data_ = std::move(data);
}

const Shape::Description& Shape::description() const noexcept { return data_->description; }

}  // namespace abut
