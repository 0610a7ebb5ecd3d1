#pragma once

#include <cstdint>
#include <functional>

#include "tree/pair_frame.hpp"

namespace abut::detail {

/// Which pairs of facets a search still has to offer. It may only narrow.
struct SearchLimit {
  /// Pairs farther apart than this are not wanted. A negative reach ends the search.
  double reach;
  /// At a reach of zero, neither are pairs that come after this one.
  std::uint32_t facet_a = max_facets;
  std::uint32_t facet_b = max_facets;
};

enum class SearchOrder {
  /// For a limit that narrows: the nearest boxes first, and of those that meet, the earliest
  /// facets.
  best_first,
  /// For a limit that stays until the end: cheaper for each box.
  depth_first,
};

using PairVisitor = std::function<void(std::uint32_t facet_a, std::uint32_t facet_b)>;

/// Calls `visit`, which may narrow `limit`, on every pair within the limit and on a few others.
/// Those others, and the order, vary with the processor.
void search_pairs(const PlacedTree& a, const PlacedTree& b, SearchOrder order,
                  const SearchLimit& limit, const PairVisitor& visit);

class SearchFront;

/// `search_pairs` for two meshes, without the tie rule. It skips what `front`, which only searches
/// of the same two trees have filled, still rules out. If it throws, `front` must be cleared.
void resume_search(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                   SearchFront& front, const PairVisitor& visit);

/// A box of each tree.
using BoxIndices = std::array<std::uint32_t, 2>;

struct OfferedBoxes {
  BoxIndices boxes = {};
  /// Greater in the pairs below this one, which follow it.
  std::uint32_t depth = 0;
  /// Whether single precision cannot tell the boxes' gap from the limit.
  bool ties = true;
};

/// Whether to look into a pair of boxes.
using BoxFilter = std::function<bool(const OfferedBoxes&)>;

/// `search_pairs`, depth first, with the tie rule left to `admits`. Of boxes that seem as far apart
/// as the limit, those with the earliest facets go first.
void search_filtered_pairs(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                           const BoxFilter& admits, const PairVisitor& visit);

}  // namespace abut::detail
