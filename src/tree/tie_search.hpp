#pragma once

#include "tree/placed_facets.hpp"

namespace abut::detail {

/// `search_pairs` for meshes with many pairs that single precision cannot tell from `best`, which
/// `visit` may improve. It rules out those that lose by as little as the last bit or the tie rule.
/// A curve's facets are segments in the plane z = 0, with the second end repeated.
void search_ties(const PlacedFacets<3>& a, const PlacedFacets<3>& b, bool are_curves,
                 const ClosestPair& best, const PairVisitor& visit);

}  // namespace abut::detail
