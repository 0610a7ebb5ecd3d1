#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "abut/geometry.hpp"

namespace abut::detail {

/// False for NaN too.
inline bool is_coordinate(double value) { return std::abs(value) <= max_coordinate; }
inline bool is_coordinate(const Vec3& point) {
  return is_coordinate(point.x) && is_coordinate(point.y) && is_coordinate(point.z);
}

/// The shortest text that reads back as `value`, for messages.
std::string to_text(double value);

/// The name of one element of a list, as "name[index]".
std::string indexed(std::string_view name, std::size_t index);

// Each of these throws InvalidInput for `field`.

/// Finite and within `max_coordinate`.
void require_coordinate(double value, std::string_view field);
void require_coordinate(const Vec3& point, std::string_view field);

/// The same, and not negative.
void require_length(double value, std::string_view field);

/// Less than `count`.
void require_index(std::size_t index, std::size_t count, std::string_view field);

/// Not NaN.
void require_number(double value, std::string_view field);

/// Finite, of any size.
void require_finite(double value, std::string_view field);

/// Finite, of any size, and not zero.
void require_direction(const Vec3& direction, std::string_view field);

}  // namespace abut::detail
