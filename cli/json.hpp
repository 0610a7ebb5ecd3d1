#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "abut/geometry.hpp"
#include "output.hpp"

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(ordered_json& json, const std::optional<Value>& value) {
    if (value) json = *value;
  }
};

namespace abut {

inline void to_json(nlohmann::ordered_json& json, const Vec2& v) { json = {v.x, v.y}; }
inline void to_json(nlohmann::ordered_json& json, const Vec3& v) { json = {v.x, v.y, v.z}; }

}  // namespace abut

namespace abut::cli {

using Json = nlohmann::ordered_json;

/// With a space after each comma and colon. Bytes that are not UTF-8 become U+FFFD.
inline std::string on_one_line(const Json& json) {
  std::string text = json.dump(0, ' ', false, Json::error_handler_t::replace);
  for (std::size_t at = 0; (at = text.find(",\n", at)) != std::string::npos;) text[++at] = ' ';
  std::erase(text, '\n');
  return text;
}

inline void print_line(const Json& json) { print(on_one_line(json) + "\n"); }

/// Prints an object but for its closing brace, so that `print_list` can add long lists to it.
inline void print_opening(const Json& object) {
  const std::string text = on_one_line(object);
  print(std::string_view(text).substr(0, text.size() - 1));
}

template <class Entries, class Describe>
void print_list(const std::string& key, const Entries& entries, const Describe& describe) {
  print(", \"" + key + "\": [");
  for (const auto& entry : entries) {
    print((&entry == entries.data() ? "" : ", ") + on_one_line(describe(entry)));
  }
  print("]");
}

}  // namespace abut::cli
