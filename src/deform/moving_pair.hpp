#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "abut/deform.hpp"

namespace abut::detail {

/// The differences between two primitives' points form a triangle or a parallelogram, and the
/// primitives touch when it holds the origin. Each corner is one of four points less another.
struct DifferencePolygon {
  std::size_t size;
  std::array<std::array<std::size_t, 2>, 4> corners;
};

inline constexpr DifferencePolygon vertex_and_face = {3, {{{1, 0}, {2, 0}, {3, 0}}}};
inline constexpr DifferencePolygon edge_and_edge = {4, {{{2, 0}, {3, 0}, {3, 1}, {2, 1}}}};

/// Two primitives whose points move in straight lines from time 0 to time 1.
struct MovingPair {
  const DifferencePolygon& polygon;
  FourPoints start;
  FourPoints end;
};

/// False only if doubles prove that they do not touch from time 0 to `until`, which is at most 1.
bool may_touch(const MovingPair& pair, double until);

/// The first time up to 1 at which they touch, rounded down, if that is less than `limit`. Exact.
std::optional<double> first_touch(const MovingPair& pair, double limit);

}  // namespace abut::detail
