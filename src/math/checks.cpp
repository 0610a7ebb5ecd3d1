#include "math/checks.hpp"

#include <array>
#include <charconv>

#include "abut/error.hpp"

namespace abut::detail {

// Exported for abut::sim.
ABUT_API std::string to_text(double value) {
  if (std::isnan(value)) return "NaN";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string indexed(std::string_view name, std::size_t index) {
  return std::string(name).append("[").append(std::to_string(index)).append("]");
}

void require_index(std::size_t index, std::size_t count, std::string_view field) {
  if (index < count) return;
  throw InvalidInput(std::string(field), std::to_string(index) + " is asked for, and there are " +
                                             std::to_string(count));
}

ABUT_API void require_number(double value, std::string_view field) {
  if (std::isnan(value)) throw InvalidInput(std::string(field), "must be a number, not NaN");
}

void require_finite(double value, std::string_view field) {
  if (!std::isfinite(value)) {
    throw InvalidInput(std::string(field), to_text(value) + " is not a finite number");
  }
}

void require_coordinate(double value, std::string_view field) {
  if (is_coordinate(value)) return;
  require_finite(value, field);
  throw InvalidInput(std::string(field),
                     to_text(value) + " is beyond the limit of " + to_text(max_coordinate));
}

ABUT_API void require_coordinate(const Vec3& point, std::string_view field) {
  for (const double value : {point.x, point.y, point.z}) require_coordinate(value, field);
}

ABUT_API void require_length(double value, std::string_view field) {
  require_coordinate(value, field);
  if (value < 0) throw InvalidInput(std::string(field), to_text(value) + " is negative");
}

ABUT_API void require_direction(const Vec3& direction, std::string_view field) {
  for (const double value : {direction.x, direction.y, direction.z}) require_finite(value, field);
  if (direction == Vec3{})
    throw InvalidInput(std::string(field), "is zero, so it has no direction");
}

}  // namespace abut::detail
