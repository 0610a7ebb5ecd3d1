#pragma once

#include "sim/state.hpp"

// Each body's position stays in a box, its cell, so that the pairs need seldom be searched for.
namespace abut::detail::dynamics {

/// Grown by the margin, and by more than its rounding.
inline Bounds padded(const Bounds& box, double margin) {
  return grown(box, margin + 0x1p-44 * max_abs(box));
}

/// All that the body can cover or touch from within its cell.
inline Bounds range_of(const WorldData& world, Index body) {
  const Bounds& cell = world.movers[body].cell;
  const Entry& entry = world.entries[body];
  return padded({cell.min + entry.extent.min, cell.max + entry.extent.max}, entry.contact_distance);
}

/// How far to the side of this move a body may be led when it gives way. Its cell has that room.
double leeway(const Entry& entry, const Vec3& move);

/// Gives a new cell to each body whose own does not suit its coming move.
void fit_cells(WorldData& world);

/// Grows the cell of each body whose goal is outside it, with this much of the step left to go.
/// Such a body `must_replan`. Returns whether there was one.
bool grow_cells(WorldData& world, std::span<const Index> bodies, double time_left);

/// Shortens the new cells of fast bodies, if they would make too many pairs, and confines those.
void shorten_cells(WorldData& world);

}  // namespace abut::detail::dynamics
