#pragma once

#include <cstddef>
#include <vector>

#include "abut/shape.hpp"

// What shapes in doubles and in fixed point have in common.
namespace abut::detail {

/// Throws InvalidInput for every fault but a footprint that is not convex.
void validate_fields(const Shape::Description& description);

/// A prism's footprint in the plane y = 0. Nothing for another kind.
template <class Vector, class Kind>
std::vector<Vector> outline_of(const Kind& shape) {
  std::vector<Vector> points;
  if constexpr (requires { shape.footprint; }) {
    for (const auto& point : shape.footprint) points.push_back({point.x, {}, point.y});
  }
  return points;
}

/// The points whose hull the shape is, numbered as ShapeData says. Nothing for a curved or
/// unbounded kind.
template <class Vector, class Kind>
std::vector<Vector> points_of(const Kind& shape) {
  std::vector<Vector> points;
  if constexpr (requires { shape.points; }) {
    points.assign(shape.points.begin(), shape.points.end());
  } else if constexpr (requires { shape.half_extents; }) {
    const Vector& e = shape.half_extents;
    for (std::size_t i = 0; i < 8; ++i) {
      points.push_back(
          {(i & 1) != 0 ? e.x : -e.x, (i & 2) != 0 ? e.y : -e.y, (i & 4) != 0 ? e.z : -e.z});
    }
  } else if constexpr (requires { shape.footprint; }) {
    for (const auto& point : shape.footprint) {
      points.push_back({point.x, -shape.half_thickness, point.y});
      points.push_back({point.x, shape.half_thickness, point.y});
    }
  } else if constexpr (std::is_empty_v<Kind>) {
    points.emplace_back();
  }
  return points;
}

}  // namespace abut::detail
