#pragma once

#include <array>
#include <span>
#include <vector>

#include "predicate/rational_point.hpp"

namespace abut::detail {

/// A convex polygon with an area, a segment with a length, or a point.
struct Cell {
  std::vector<RationalPoint> corners;

  /// A point that is not on its rim.
  [[nodiscard]] RationalPoint middle() const;
};

/// Divides a triangle, which may be a segment or a point, until no cell has a cutter across it and
/// no cutter's edge runs through one. Exact.
std::vector<Cell> cut_into_cells(const std::array<RationalPoint, 3>& triangle,
                                 std::span<const Triangle> cutters);

std::array<RationalPoint, 3> rational_corners(const Triangle& triangle);

}  // namespace abut::detail
