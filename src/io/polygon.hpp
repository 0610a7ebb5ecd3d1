#pragma once

#include <functional>
#include <span>
#include <vector>

#include "abut/mesh.hpp"

namespace abut::detail::io {

inline constexpr std::size_t max_polygon_corners = 100'000;
/// Every corner at a point is looked at for each ear there, which takes quadratic time.
inline constexpr std::size_t max_corners_at_a_point = 1000;

/// Takes a polygon given as a fan about its first corner, and rewrites the facets so that they
/// cover it once, with its winding. A strictly convex polygon keeps its fan.
///
/// The polygon is seen along the axis nearest to its normal. It may have straight and repeated
/// corners, and holes joined to the outline by a doubled edge. One that crosses itself has no
/// right answer, and gets facets that span its outline.
///
/// False if it is beyond `max_corners_at_a_point`.
[[nodiscard]] bool retriangulate(std::span<const Vec3> vertices, std::span<Facet> fan);

/// Takes an outline and then its holes, wound either way, and gives one outline for
/// `retriangulate`: each hole is joined to it by a doubled edge. `spend` is told the steps of each
/// search beforehand.
std::vector<std::uint32_t> join_holes(std::span<const Vec3> vertices,
                                      std::span<const std::vector<std::uint32_t>> loops,
                                      const std::function<void(std::size_t)>& spend);

}  // namespace abut::detail::io
