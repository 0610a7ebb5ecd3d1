#include "abut/shape.hpp"

#include <span>
#include <string>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/description.hpp"
#include "shape/hull.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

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
  require_points(outline_of<Vec3>(prism), "footprint");
  require_length(prism.half_thickness, "half_thickness");
}

std::shared_ptr<const ShapeData> prepare(Shape::Description description) {
  auto data = std::make_shared<ShapeData>();
  const auto points =
      std::visit([](const auto& kind) { return points_of<Vec3>(kind); }, description);
  if (!points.empty()) data->polytope = make_polytope(points);
  data->description = std::move(description);
  data->prepared.prepare(data->description, data->polytope);
  return data;
}

}  // namespace

void detail::validate_fields(const Shape::Description& description) {
  std::visit([](const auto& kind) { validate(kind); }, description);
}

Shape::Shape(Description description) {
  const StrictFloats strict;
  validate_fields(description);
  if (const auto* prism = std::get_if<Prism>(&description)) {
    require_convex_footprint(DoublePoints(outline_of<Vec3>(*prism)));
  }
  data_ = prepare(std::move(description));
}

Shape ShapeData::unchecked(const Triangle& triangle) {
  static const Shape any = Point{};
  Shape shape = any;
  shape.data_ = prepare(triangle);
  return shape;
}

const Shape::Description& Shape::description() const noexcept { return data_->description; }

}  // namespace abut
