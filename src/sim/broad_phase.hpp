#pragma once

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Brings the pairs and the clusters up to date with the cells.
void update_pairs(WorldData& world);

/// Whether these two, `a` < `b`, collide or one senses the other.
bool can_meet(const WorldData& world, Index a, Index b);

}  // namespace abut::detail::dynamics
