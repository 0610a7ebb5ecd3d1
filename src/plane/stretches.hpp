#pragma once

#include <array>
#include <vector>

#include "plane/windings.hpp"

namespace abut::detail {

/// A part of a loop beside which no winding number changes.
struct LoopStretch {
  /// Its segments.
  std::uint32_t first;
  std::uint32_t last;
  /// The part of each that it covers, from 0 to 1.
  double from = 0;
  double to = 1;
  /// On its left, and on its right.
  std::array<Windings, 2> sides;
};

/// Cuts a curve where it meets itself. The stretches are in order, and cover all but the repeated
/// points of loops that have a length.
std::vector<LoopStretch> cut_into_stretches(const Curve& curve, const LoopIndex& loops);

}  // namespace abut::detail
