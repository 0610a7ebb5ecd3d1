#include "io/shape_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>

#include <algorithm>
#include <limits>
#include <span>

#include "abut/error.hpp"
#include "abut/shape_fields.hpp"

namespace abut::detail::io {

namespace {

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

void require_shape_keys(const Json& object, const ShapeType& type) {
  std::vector known(type.fields.begin(), std::ranges::find(type.fields, ""));
  known.insert(known.end(), {"position", "quat_wxyz", "quat_xyzw"});
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (item.key() == "type" || std::ranges::count(known, item.key()) > 0) continue;
    throw InvalidInput(excerpt(item.key()),
                       fmt::format("is no field of the type {}, whose fields are {}",
                                   object["type"].dump(), fmt::join(known, ", ")));
  }
}

const ShapeType& read_type(const Json& object, std::size_t count) {
  const Json& given = required(object, "type");
  std::vector<std::string_view> names;
  for (const ShapeType& type : std::span(shape_types).first(count)) {
    if (given.is_string() && given.get_ref<const std::string&>() == type.name) return type;
    names.push_back(type.name);
  }
  refuse(given, "type", fmt::format("one of {}", fmt::join(names, ", ")));
}

template <class Description>
Description read_description(const Json& object) {
  const ShapeType& type = read_type(object, std::variant_size_v<Description>);
  require_shape_keys(object, type);
  auto description = blank_description<Description>(type);
  for_each_field(description, [&](std::string_view field, auto& member) {
    const std::string name(field);
    if (!is_direction(field) || object.contains(name))
      read_field(required(object, name), name, member);
  });
  return description;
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
  return {Shape(read_description<Shape::Description>(object)), read_pose(object)};
}

fixed::PosedShape read_fixed_shape(const Json& object) {
  return {fixed::Shape(read_description<fixed::Shape::Description>(object)),
          read_placement<fixed::Pose, fixed::Vec3>(object)};
}

}  // namespace abut::detail::io
