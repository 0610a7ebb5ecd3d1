#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "abut/error.hpp"
#include "abut/query_format.hpp"

// Shapes and poses in JSON, for queries and scenes. Each reader throws InvalidInput.
namespace abut::detail::io {

using Json = nlohmann::json;

inline constexpr int deepest_nesting = 64;

/// For a message: shortened, valid UTF-8.
std::string excerpt(std::string text, std::size_t longest = 40);

/// For a message: what the parser says is wrong, without its error code and position.
std::string syntax_fault(const Json::exception& error);

/// Throws "field: value is not wanted".
[[noreturn]] void refuse(const Json& value, const std::string& field, std::string_view wanted);

const Json& required(const Json& object, const std::string& key);

double read_number(const Json& value, const std::string& field);
Vec3 read_vector(const Json& value, const std::string& field);

/// From `position`, and `quat_wxyz` or `quat_xyzw`.
Pose read_pose(const Json& object);

PosedShape read_shape(const Json& object);
fixed::PosedShape read_fixed_shape(const Json& object);

/// Calls `read(object)`, and puts `field` before the field that it refuses.
template <class Read>
auto read_object(const Json& object, const std::string& field, std::string_view wanted,
                 const Read& read) {
  if (!object.is_object()) refuse(object, field, wanted);
  try {
    return read(object);
  } catch (const InvalidInput& error) {
    throw InvalidInput(field + "." + error.field(), error.cause());
  }
}

}  // namespace abut::detail::io
