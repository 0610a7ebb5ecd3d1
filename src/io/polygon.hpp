#pragma once

#include <span>

#include "abut/mesh.hpp"

namespace abut::detail::io {

/// Takes a polygon given as a fan about its first corner, and rewrites the facets so that they
/// cover it once, with its winding. A strictly convex polygon keeps its fan.
///
/// The polygon is seen along the axis nearest to its normal. It may have straight and repeated
/// corners, and holes joined to the outline by a doubled edge. One that crosses itself has no
/// right answer, and gets facets that span its outline.
void retriangulate(std::span<const Vec3> vertices, std::span<Facet> fan);

}  // namespace abut::detail::io
