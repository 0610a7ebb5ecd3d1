#include "io/shape_json.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>
#include <utility>

#include "abut/error.hpp"

namespace abut::detail::io {

namespace {

// In the order of Shape::Description, of which fixed::Shape::Description has the first twelve.
constexpr std::array<std::string_view, 14> type_names = {
    "point",    "segment", "triangle",    "hull",         "sphere", "box",        "capsule",
    "cylinder", "cone",    "circle_slab", "capsule_slab", "prism",  "half_space", "ellipsoid"};
static_assert(std::variant_size_v<Shape::Description> + 1 == type_names.size());

void read_field(const Json& value, const std::string& field, double& number) {
  if (!value.is_number()) refuse(value, field, "a finite number");
  number = value.get<double>();
}

void read_field(const Json& value, const std::string& field, Fixed64& number) {
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  if (!value.is_number_integer() ||
      (value.is_number_unsigned() && value.get<std::uint64_t>() > largest)) {
    refuse(value, field, "a raw Q32.32 value: an integer of 64 bits, without a point or exponent");
  }
  number.raw = value.get<std::int64_t>();
}

template <class... Numbers>
void read_numbers(const Json& value, const std::string& field, Numbers&... numbers) {
  if (!value.is_array() || value.size() != sizeof...(numbers)) {
    refuse(value, field, fmt::format("a list of {} numbers", sizeof...(numbers)));
  }
  std::size_t i = 0;
  (read_field(value[i++], field, numbers), ...);
}

template <class Vector, class = decltype(Vector::x)>
void read_field(const Json& value, const std::string& field, Vector& vector) {
  if constexpr (requires { vector.z; }) {
    read_numbers(value, field, vector.x, vector.y, vector.z);
  } else {
    read_numbers(value, field, vector.x, vector.y);
  }
}

template <class List, class = typename List::value_type, class = void>
void read_field(const Json& value, const std::string& field, List& points) {
  if (!value.is_array()) refuse(value, field, "a list of points");
  if constexpr (requires { points.clear(); }) points.resize(value.size());
  if (value.size() != points.size()) {
    refuse(value, field, fmt::format("a list of {} points", points.size()));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    read_field(value[i], fmt::format("{}[{}]", field, i), points[i]);
  }
}

// Calls `visit(name, member, is_required)` for each field of a description.
template <class Kind, class Visit>
void for_each_field(Kind& shape, const Visit& visit) {
  if constexpr (requires { shape.points; }) visit("points", shape.points, true);
  if constexpr (requires { shape.footprint; }) visit("footprint", shape.footprint, true);
  if constexpr (requires { shape.half_extents; }) visit("half_extents", shape.half_extents, true);
  if constexpr (requires { shape.radii; }) visit("radii", shape.radii, true);
  if constexpr (requires { shape.radius; }) visit("radius", shape.radius, true);
  if constexpr (requires { shape.length; }) visit("length", shape.length, true);
  if constexpr (requires { shape.height; }) visit("height", shape.height, true);
  if constexpr (requires { shape.half_thickness; }) {
    visit("half_thickness", shape.half_thickness, true);
  }
  if constexpr (requires { shape.axis; }) visit("axis", shape.axis, false);
  if constexpr (requires { shape.normal; }) visit("normal", shape.normal, false);
}

void require_shape_keys(const Json& object, std::vector<std::string_view> known) {
  known.insert(known.end(), {"position", "quat_wxyz", "quat_xyzw"});
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (item.key() == "type" || std::ranges::count(known, item.key()) > 0) continue;
    throw InvalidInput(excerpt(item.key()),
                       fmt::format("is no field of the type {}, whose fields are {}",
                                   object["type"].dump(), fmt::join(known, ", ")));
  }
}

template <class Kind>
Kind read_fields(const Json& object) {
  Kind shape;
  std::vector<std::string_view> known;
  for_each_field(shape, [&](const char* name, auto&, bool) { known.emplace_back(name); });
  require_shape_keys(object, std::move(known));
  for_each_field(shape, [&](const std::string& name, auto& member, bool is_required) {
    if (is_required || object.contains(name)) read_field(required(object, name), name, member);
  });
  return shape;
}

template <class Description, std::size_t index = 0>
Description read_description(const Json& object, std::size_t type) {
  if constexpr (index + 1 < std::variant_size_v<Description>) {
    if (type != index) return read_description<Description, index + 1>(object, type);
  }
  return read_fields<std::variant_alternative_t<index, Description>>(object);
}

std::size_t read_type(const Json& object, std::size_t count) {
  const Json& type = required(object, "type");
  for (std::size_t i = 0; i < count && type.is_string(); ++i) {
    if (type.get_ref<const std::string&>() == type_names[i]) return i;
  }
  refuse(type, "type",
         fmt::format("one of {}", fmt::join(type_names.begin(), type_names.begin() + count, ", ")));
}

template <class Placement, class Vector>
Placement read_placement(const Json& object) {
  Vector position;
  if (object.contains("position")) read_field(object["position"], "position", position);
  Placement pose = {position};
  const bool w_first = object.contains("quat_wxyz");
  const bool w_last = object.contains("quat_xyzw");
  if (!w_first && !w_last) return pose;
  if (w_first && w_last) throw InvalidInput("quat_xyzw", "cannot be given with quat_wxyz");

  const std::string key = w_first ? "quat_wxyz" : "quat_xyzw";
  auto q = pose.rotation.quaternion();
  if (w_first) read_numbers(object[key], key, q.w, q.x, q.y, q.z);
  if (w_last) read_numbers(object[key], key, q.x, q.y, q.z, q.w);
  try {
    pose.rotation = q;
  } catch (const InvalidInput& error) {
    throw InvalidInput(key, error.cause());
  }
  return pose;
}

}  // namespace

std::string excerpt(std::string text, std::size_t longest) {
  if (text.size() > longest) text.replace(longest, std::string::npos, "...");
  std::ranges::replace(text, '\0', '?');
  return utf8::replace_invalid(text);
}

std::string syntax_fault(const Json::exception& error) {
  const std::string what = error.what();
  const std::size_t dash = what.find(" - ");
  return excerpt(what.substr(dash == std::string::npos ? what.find("] ") + 2 : dash + 3), 120);
}

[[noreturn]] void refuse(const Json& value, const std::string& field, std::string_view wanted) {
  throw InvalidInput(field, fmt::format("{} is not {}", excerpt(value.dump()), wanted));
}

const Json& required(const Json& object, const std::string& key) {
  if (!object.contains(key)) throw InvalidInput(key, "is missing");
  return object[key];
}

double read_number(const Json& value, const std::string& field) {
  double number = 0;
  read_field(value, field, number);
  return number;
}

Vec3 read_vector(const Json& value, const std::string& field) {
  Vec3 vector;
  read_field(value, field, vector);
  return vector;
}

Pose read_pose(const Json& object) { return read_placement<Pose, Vec3>(object); }

PosedShape read_shape(const Json& object) {
  const std::size_t type = read_type(object, type_names.size());
  if (type_names[type] != "ellipsoid") {
    return {Shape(read_description<Shape::Description>(object, type)), read_pose(object)};
  }
  const auto ellipsoid = read_fields<Ellipsoid>(object);
  [[maybe_unused]] const Support validated(ellipsoid);
  return {ellipsoid, read_pose(object)};
}

fixed::PosedShape read_fixed_shape(const Json& object) {
  using Description = fixed::Shape::Description;
  const std::size_t type = read_type(object, std::variant_size_v<Description>);
  return {fixed::Shape(read_description<Description>(object, type)),
          read_placement<fixed::Pose, fixed::Vec3>(object)};
}

}  // namespace abut::detail::io
