#pragma once

#include "primitive/point_distance.hpp"
#include "tree/placed_facets.hpp"
#include "tree/probe_search.hpp"

namespace abut::detail {

/// In `facet_a`, the first of the facets that are nearest to a point, if they are within `reach`.
template <std::size_t N>
ClosestPair closest_facet(const PlacedFacets<N>& facets, const Vec3& point, double reach) {
  ClosestPair best = {{reach}};
  const auto visit = [&](std::uint32_t facet) {
    if constexpr (N == 3) {
      best.offer(point_distance_within(point, facets.corners(facet), best.reach), facet, 0);
    } else {
      best.offer(distance_within(Corners<1>{point}, facets.corners(facet), best.reach), facet, 0);
    }
  };
  if (is_in_sight(facets.placed, point)) {
    search_point(facets.placed, point, best.reach, std::cref(visit));
  } else {
    static const BoxTree dot(Envelope{});
    static const Pose unmoved;
    search_pairs(facets.placed, {dot, unmoved.rotation.matrix(), point}, SearchOrder::best_first,
                 best, [&](std::uint32_t facet, std::uint32_t) { visit(facet); });
  }
  return best;
}

}  // namespace abut::detail
