#pragma once

#include <optional>

#include "abut/body.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {

/// With only the distance, the points and the facets.
inline Separation separation_at(const MeshDistance& nearest) {
  return {.distance = nearest.distance,
          .point_a = nearest.point_a,
          .point_b = nearest.point_b,
          .facet_a = nearest.facet_a,
          .facet_b = nearest.facet_b};
}

/// `separation_within` for two meshes. The method is in docs/solids.md.
std::optional<Separation> separation_of(const PlacedSolid& a, const PlacedSolid& b, double limit);

/// For meshes whose facets do not meet: whether some of one is inside the other.
bool share_an_inside(const PlacedSolid& a, const PlacedSolid& b);

/// Says in the answer if its relation rests on the inside of this open mesh.
void note_estimate(const PlacedSolid& mesh, Separation& found);

}  // namespace abut::detail
