#pragma once

#include <array>
#include <vector>

#include "overlap/skin.hpp"

namespace abut::detail {

/// An edge of one facet passes through a facet of the other skin.
struct Piercing {
  Vec3 point;
  std::uint8_t owner = 0;
  std::uint8_t edge = 0;
  /// What the other skin's winding number gains along the edge.
  std::int8_t step = 0;
};

struct FacetCrossing {
  std::array<std::uint32_t, 2> facets;
  /// The segment, as it runs round the part of the first facet that is inside.
  std::array<Piercing, 2> ends;
};

/// The region that two skins both enclose.
struct Meeting {
  double volume = 0;
  /// Within `bounds`, if there is a volume.
  Vec3 centroid;
  Bounds bounds = empty_bounds;
  /// Of each skin, the facets that may bound the region.
  std::array<std::vector<std::uint32_t>, 2> facets;
  /// For each of those, the other skin's winding number at its first corner.
  std::array<std::vector<std::int16_t>, 2> windings;
  /// Ordered by their facets.
  std::vector<FacetCrossing> crossings;
  /// The region's bounds in each skin's own frame.
  std::array<Bounds, 2> own_bounds = {empty_bounds, empty_bounds};
  /// More than rounding has changed the volume by.
  double volume_error = 0;
};

/// Both skins must have a mesh. The first is taken as moved by (ε, ε², ε³), which changes no volume
/// and leaves no coplanar facets, so every decision is an exact sign.
Meeting meeting_of(const Skin& a, const Pose& pose_a, const Skin& b, const Pose& pose_b);

}  // namespace abut::detail
