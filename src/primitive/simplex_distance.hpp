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

/// `closest(a, b)` if its distance is at most `reach`, and otherwise any greater distance. At a
/// distance of zero the points mean nothing.
template <std::size_t N, std::size_t M>
ClosestPoints closest_within(const Corners<N>& a, const Corners<M>& b, double reach);

template <std::size_t N, std::size_t M>
double distance_within(const Corners<N>& a, const Corners<M>& b, double reach) {
  return closest_within(a, b, reach).distance;
}

}  // namespace abut::detail
