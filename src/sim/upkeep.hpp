#pragma once

#include "sim/state.hpp"

// Keeps a world's lists true as bodies and links are added, changed and removed.
namespace abut::detail::dynamics {

/// The place of the body with this id, or else of the first after it.
Index place_of(const WorldData& world, BodyId id);

/// Sets what follows from a body's description and the settings, and voids its pairs.
void place_body(WorldData& world, Index body);

/// Sets what follows from a link's description. Its bodies must be in the world.
void derive_link(const WorldData& world, Link& link);

/// Whether one of its bodies has been removed. Such a link stays until the next `tidy`.
inline bool is_severed(const WorldData& world, const Link& link) {
  return world.movers[link.a].removed || world.movers[link.b].removed;
}

/// Drops the removed bodies with their links, and the void pairs, and wakes what touched those.
void tidy(WorldData& world);

}  // namespace abut::detail::dynamics
