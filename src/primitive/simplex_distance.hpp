#pragma once

#include <array>
#include <cstddef>

#include "abut/closest_points.hpp"

// The one kernel behind every distance between points, segments and triangles. It takes
// coordinates up to 1e150.
namespace abut::detail {

template <std::size_t N>
using Corners = std::array<Vec3, N>;

/// `closest_points`. The distance is never less than the gap, as rounded, between the two
/// bounding boxes along any axis, nor than 1 - 2^-48 times the distance between the boxes.
template <std::size_t N, std::size_t M>
ClosestPoints closest(const Corners<N>& a, const Corners<M>& b);

/// `closest(a, b).distance` if that is at most `reach`, and otherwise anything greater than
/// `reach`.
template <std::size_t N, std::size_t M>
double distance_within(const Corners<N>& a, const Corners<M>& b, double reach);

}  // namespace abut::detail
