#include "json.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <cmath>

namespace abut::cli {

std::string to_json(double value) {
  if (!std::isfinite(value)) return "null";
  std::string text = fmt::format("{}", value);
  // Readers then take it for a double, and keep the sign of a zero.
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

std::string to_json(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : utf8::replace_invalid(text)) {
    if (static_cast<unsigned char>(c) < 0x20) {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string to_json(const Vec2& point) {
  return fmt::format("[{}, {}]", to_json(point.x), to_json(point.y));
}

std::string to_json(const Vec3& point) {
  return fmt::format("[{}, {}, {}]", to_json(point.x), to_json(point.y), to_json(point.z));
}

std::string to_json(const JsonObject& object) { return object.text(); }

JsonObject& JsonObject::add_text(std::string_view key, std::string_view json) {
  if (!members_.empty()) members_ += ", ";
  members_.append(to_json(key)).append(": ").append(json);
  return *this;
}

}  // namespace abut::cli
