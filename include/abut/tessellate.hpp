#pragma once

#include "abut/export.hpp"
#include "abut/mesh.hpp"
#include "abut/point_cloud.hpp"
#include "abut/shape.hpp"

namespace abut {

/// A closed mesh for display, wound outward, in the shape's own frame. A polytope keeps its
/// corners. On a curved shape the vertices lie on the surface, `segments` to a full circle. A point
/// or a segment gives one degenerate facet.
///
/// Throws InvalidInput for a half-space, a shape that reaches beyond `max_coordinate`, or unless
/// `segments` is a multiple of 4 from 4 to 1,024.
[[nodiscard]] ABUT_API Mesh tessellate(const Shape& shape, unsigned segments = 32);

/// To look at: an octahedron for each ball, or for an even choice of at most 50,000. None is
/// smaller than a thousandth of the cloud.
[[nodiscard]] ABUT_API Mesh display_mesh(const PointCloud& cloud);

}  // namespace abut
