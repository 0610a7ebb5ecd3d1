#pragma once

#include <span>
#include <vector>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// Takes the first look at a new pair, whose bodies have these places.
WholePair make_pair_of(const WorldData& world, Index a, Index b, Index facet);

/// Sets what follows from the pair's two bodies alone.
void derive_pair(const WorldData& world, WholePair& whole);

/// Gives pair `i` the best plane for where its bodies are.
void refit_plane(WorldData& world, Index i);

/// Brings the pairs' planes, `touching` and `acts` up to date with the positions, and lists those
/// that act. Returns whether one of them has just begun to.
bool refresh_contacts(WorldData& world, std::span<const Index> pairs, std::vector<Index>& acting);

/// Whether pair `i`, which is apart, collides on the way to its goals. If so, its plane is where.
bool collides_on_way(WorldData& world, Index i);

/// False only if pair `i` is proven to stay apart from its starts, by its turns, to its goals.
bool paths_may_cross(const WorldData& world, Index i);

}  // namespace abut::detail::dynamics
