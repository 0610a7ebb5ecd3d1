#pragma once

#include <span>

#include "tree/ray_search.hpp"

// Searches of one tree with a point or a box, which are lighter than a search of two trees.
namespace abut::detail {

inline constexpr std::size_t most_search_points = node_width;

/// Points in a tree's frame.
struct LocalPoints {
  std::array<Slots<float>, 3> coordinates = {};
  Slots<float> reaches = {};
  /// A point among them, and no less than the distance of each from it.
  std::array<float, 3> hub = {};
  Slots<float> spokes = {};
  std::size_t count = 0;
  /// What each box is grown by.
  float padding = 0;
};

/// Whether single precision sees the tree's facets apart from there, as a search from a point
/// needs.
bool is_in_sight(const PlacedTree& placed, const Vec3& point);

/// It gets a bit for each point to which the facet may be nearest.
using PointVisitor = std::function<void(std::uint32_t facet, unsigned points)>;

/// Calls `visit` once on each of the points' nearest facets, if they are within their reaches, and
/// on few others. It takes up to `most_search_points`, and gains if they are neighbours.
void search_points(const PlacedTree& placed, std::span<const Vec3> points,
                   std::span<const double> reaches, const PointVisitor& visit);
void search_point(const PlacedTree& placed, const Vec3& point, double reach,
                  const FacetVisitor& visit);

/// Calls `visit` once on every facet that meets a box of the world's, and on some others. The box
/// may be flat or infinite.
void search_region(const PlacedTree& placed, const Bounds& region, const FacetVisitor& visit);

}  // namespace abut::detail
