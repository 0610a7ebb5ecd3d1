#include "abut/shape.hpp"

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "abut/shape_fields.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/hull.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

void validate(double length, const std::string& name) { require_length(length, name); }
void validate(std::span<const Vec3> points, const std::string& name) {
  require_points(points, name);
}

void validate(const std::vector<Vec2>& footprint, const std::string& name) {
  std::vector<Vec3> points;
  points.reserve(footprint.size());
  for (const auto& [x, z] : footprint) points.push_back({x, 0, z});
  require_points(points, name);
}

void validate(const Vec3& vector, const std::string& name) {
  if (is_direction(name)) return require_direction(vector, name);
  for (const double length : {vector.x, vector.y, vector.z}) require_length(length, name);
}

std::shared_ptr<const ShapeData> prepare(Shape::Description description) {
  auto data = std::make_shared<ShapeData>();
  data->anatomy = anatomy_of(description);
  const auto outline = std::exchange(data->anatomy.outline, {});
  const auto corners = std::exchange(data->anatomy.corners, {});
  if (!outline.empty()) require_convex_footprint(DoublePoints(outline));
  if (!corners.empty()) data->polytope = make_polytope(corners);
  data->description = std::move(description);
  data->prepared.prepare(data->anatomy, data->polytope);
  return data;
}

}  // namespace

Anatomy detail::anatomy_of(const Shape::Description& description) {
  return std::visit([](const auto& kind) { return dissect(kind); }, description);
}

void detail::validate_fields(const Shape::Description& description) {
  for_each_field(description, [](std::string_view name, const auto& member) {
    validate(member, std::string(name));
  });
}

Shape::Shape(Description description) {
  const StrictFloats strict;
  validate_fields(description);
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
