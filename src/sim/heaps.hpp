#pragma once

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Whether two of its bodies are deep in each other.
bool has_overlap(const WorldData& world, const Group& group);

/// Bodies that are heaped in one place have ways out that no solver can reconcile. This packs their
/// goals side by side instead, and turns their planes to suit.
void unpack_heaps(WorldData& world, const Group& group);

}  // namespace abut::detail::dynamics
