#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "shape/point_set.hpp"
#include "shape/topology.hpp"

namespace abut::detail {

/// Throws InvalidInput if the count is zero or above `max_hull_points`.
void require_point_count(std::size_t count, const std::string& field);

/// The same, and if a point is not finite or is beyond `max_coordinate`.
void require_points(std::span<const Vec3> points, const std::string& field);

/// An axis along which the three points are seen as a triangle, or 3 if they are collinear.
int viewing_axis(const PointSet& points, Index a, Index b, Index c);

/// The corners of points that have one coordinate in common, anticlockwise about that axis.
std::vector<Index> flat_hull(const PointSet& points, int axis);

/// The exact convex hull of one or more points.
Topology hull_topology(const PointSet& points);

/// Throws InvalidInput for "footprint" unless the closed path through these points, which have
/// y = 0, stays on the boundary of their hull.
void require_convex_footprint(const PointSet& footprint);

}  // namespace abut::detail
