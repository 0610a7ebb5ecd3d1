#pragma once

#include "convex/filter/pair.hpp"

// Each function here fills `contact` for the search's direction, and says whether that is proven
// to be the least h within `accuracy_ratio`, with witnesses within `witness_ratio`. The proof is
// the search's floor or, for cores that do not overlap, the distance between the witnesses.
namespace abut::detail::floating {

/// With witnesses that the caller found. They must lie in the cores.
bool certify_with(const Pair& pair, const BestDirection& search, const Witnesses& points,
                  CoreContact& contact);

/// One quick look for witnesses, for a direction that may well be the wrong one.
bool certify_quickly(const Pair& pair, const BestDirection& search, CoreContact& contact);

/// Also looks among features that nearly tie, for the last direction that the search will give.
bool certify(const Pair& pair, const BestDirection& search, CoreContact& contact);

}  // namespace abut::detail::floating
