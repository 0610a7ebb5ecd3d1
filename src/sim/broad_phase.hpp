#pragma once

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Sets what follows from a body's description and the settings, and voids its pairs.
void place_body(WorldData& world, Index body);

/// Sets what follows from a link's description. Its bodies must be in the world.
void derive_link(const WorldData& world, Link& link);

/// Drops the removed bodies and the void pairs, and wakes what touched those.
void tidy(WorldData& world);

/// Gives a new cell to each body whose own does not suit its coming move.
void fit_cells(WorldData& world);

/// Shortens the new cells of fast bodies, if they would make too many pairs, and takes those bodies
/// back to their starts. Returns whether it did.
bool shorten_cells(WorldData& world);

/// Brings the pairs and the clusters up to date with the cells.
void update_pairs(WorldData& world);

/// Whether these two, `a` < `b`, collide or one senses the other.
bool can_meet(const WorldData& world, Index a, Index b);

/// The place of the body with this id, or else of the first after it.
Index place_of(const WorldData& world, BodyId id);

}  // namespace abut::detail::dynamics
