#pragma once

#include "tree/ray_search.hpp"

// Searches of one tree with a point or a box, which are lighter than a search of two trees.
namespace abut::detail {

/// Whether single precision sees the tree's facets apart from there, as `search_point` needs.
bool is_in_sight(const PlacedTree& placed, const Vec3& point);

/// Calls `visit` once on each of a point's nearest facets, if they are within `reach`, and on few
/// others. The likeliest comes first. `visit` may shorten `reach`.
void search_point(const PlacedTree& placed, const Vec3& point, const double& reach,
                  const FacetVisitor& visit);

/// Calls `visit` once on every facet that meets a box of the world's, and on some others. The box
/// may be flat or infinite.
void search_region(const PlacedTree& placed, const Bounds& region, const FacetVisitor& visit);

}  // namespace abut::detail
