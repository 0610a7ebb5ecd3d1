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

/// Gives a new cell to each body whose own does not suit its coming move.
void fit_cells(WorldData& world);

/// Shortens the new cells of fast bodies, if they would make too many pairs, and takes those bodies
/// back to their starts. Returns whether it did.
bool shorten_cells(WorldData& world);

}  // namespace abut::detail::dynamics
