#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abut/geometry.hpp"

namespace abut::cli {

/// JSON text that is already written.
struct RawJson {
  std::string text;
};

class JsonObject;

/// The shortest text that reads back as the same double; null if it is not finite.
std::string to_json(double value);
/// Bytes that are not UTF-8 become U+FFFD.
std::string to_json(std::string_view text);
std::string to_json(const Vec2& point);
std::string to_json(const Vec3& point);
std::string to_json(const JsonObject& object);
inline std::string to_json(const RawJson& json) { return json.text; }

template <std::integral Integer>
std::string to_json(Integer value) {
  if constexpr (std::same_as<Integer, bool>) {
    return value ? "true" : "false";
  } else {
    return std::to_string(value);
  }
}

template <class Value>
std::string to_json(const std::optional<Value>& value) {
  return value ? to_json(*value) : "null";
}

template <class Value>
std::string to_json(const std::vector<Value>& values) {
  std::string text = "[";
  for (const Value& value : values) {
    if (text.size() > 1) text += ", ";
    text += to_json(value);
  }
  return text + "]";
}

/// Writes an object on one line, its members in the order in which they are added.
class JsonObject {
 public:
  template <class Value>
  JsonObject& add(std::string_view key, const Value& value) {
    return add_text(key, to_json(value));
  }

  [[nodiscard]] std::string text() const { return "{" + members_ + "}"; }
  [[nodiscard]] std::string line() const { return "{" + members_ + "}\n"; }

 private:
  JsonObject& add_text(std::string_view key, std::string_view json);

  std::string members_;
};

}  // namespace abut::cli
