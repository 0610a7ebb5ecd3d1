#pragma once

#include "convex/filter/pair.hpp"

// The stationary directions that need a root of degree eight. They are found by splitting a circle
// until bounds on three derivatives show that each part holds no minimum, or just one.
namespace abut::detail::floating {

/// Offers the local minima of h at which disc `i` of `a` and disc `j` of `b` both touch with their
/// rims. Whatever it cannot settle lowers `search.doubt`. Returns true if it has found the nearest
/// points of cores that are apart, so that nothing else need be searched.
bool search_rim_pair(const Round& a, int i, const Round& b, int j, const Pair& pair,
                     BestDirection& search);

/// Offers the local minima of h at which the side of `cone` touches the rim of disc `j` of `b`.
void search_side_and_rim(const Round& cone, const Round& b, int j, const Pair& pair,
                         BestDirection& search);

}  // namespace abut::detail::floating
