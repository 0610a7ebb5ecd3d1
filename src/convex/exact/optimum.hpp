#pragma once

#include "convex/exact/pair.hpp"

namespace abut::detail::exact {

struct SearchOptions {
  /// Any vector. One near the best direction saves time, and changes nothing else.
  Vec3 hint;
  /// Whether bounds in doubles may rule out directions. Tests turn it off.
  bool culls = true;

  // Two directions that come from different polynomial roots may be taken as equally good without
  // proof (see `Reals::two_root_limbs`), but never if these tell them apart.

  /// The signed distance that the caller will compare with.
  double threshold = 0;
  /// The caller will round the distance to an integer.
  bool rounds = false;
};

/// The direction with the least h, and of equal ones the first in feature order. At most one of the
/// shapes is a half-space.
Candidate find_optimum(const Pair& pair, const SearchOptions& search);

}  // namespace abut::detail::exact
