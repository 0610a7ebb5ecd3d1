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
  /// The one that makes single precision's bound looser.
  std::uint32_t side_to_open = 0;
  /// Whether single precision cannot tell the boxes' gap from the reach.
  bool ties = true;
  /// To compare with `PairFrame::largest_gap`. Zero if it ties.
  float gap = 0;
};

/// One step of a search that the caller steers, on two boxes that are not both facets. Gives the
/// number of pairs that may be within `reach`: those that tie by their least facets, and then the
/// others from near to far.
std::size_t open_pair(const PlacedTree& a, const PlacedTree& b, const PairFrame& frame,
                      double reach, const OfferedBoxes& pair, Slots<OfferedBoxes>& inner);

}  // namespace abut::detail
