#pragma once

#include "convex/exact/pair.hpp"

namespace abut::detail::exact {

/// How to search. Neither field changes the answer.
struct Search {
  /// Any vector. One near the best direction saves time.
  Vec3 hint;
  /// Whether bounds in doubles may rule out directions. Tests turn it off.
  bool culls = true;
};

/// The direction with the least h, and of equal ones the first in feature order. At most one of the
/// shapes is a half-space.
Candidate find_optimum(const Pair& pair, const Search& search);

}  // namespace abut::detail::exact
