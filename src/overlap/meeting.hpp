#pragma once

#include <array>
#include <vector>

#include "overlap/skin.hpp"

namespace abut::detail {

/// The region that two skins both enclose.
struct Meeting {
  double volume = 0;
  /// Within `bounds`, if there is a volume.
  Vec3 centroid;
  Bounds bounds = empty_bounds;
  /// Of each skin, the facets that may bound the region.
  std::array<std::vector<std::uint32_t>, 2> facets;
};

/// Both skins must have a mesh. The first is taken as moved by (ε, ε², ε³), which changes no volume
/// and leaves no coplanar facets, so every decision is an exact sign.
Meeting meeting_of(const Skin& a, const Pose& pose_a, const Skin& b, const Pose& pose_b);

}  // namespace abut::detail
