#pragma once

#include <cstddef>
#include <string>

#include "shape/point_set.hpp"
#include "shape/topology.hpp"

namespace abut::detail {

/// Throws InvalidInput if the count is zero or above `max_hull_points`.
void require_point_count(std::size_t count, const std::string& field);

/// The exact convex hull of one or more points.
Topology hull_topology(const PointSet& points);

/// Throws InvalidInput for "footprint" unless the closed path through these points, which have
/// y = 0, stays on the boundary of their hull.
void require_convex_footprint(const PointSet& footprint);

}  // namespace abut::detail
