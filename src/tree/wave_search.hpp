#pragma once

#include "tree/pair_search.hpp"

namespace abut::detail {

/// `search_pairs` in the order `best_first`.
void search_in_waves(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                     const PairVisitor& visit);

}  // namespace abut::detail
