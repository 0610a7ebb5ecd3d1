#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/threads.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

struct FacetCentre {
  std::array<float, 3> point;
  std::uint32_t facet;
};

/// The shape of one node: slot i holds the facets from `cuts[i]` to `cuts[i + 1]` of the order.
struct NodeOutline {
  std::array<std::uint32_t, node_width + 1> cuts;
  Slots<std::uint32_t> child;
  std::uint32_t count;
};

/// Sorts facets into a tree's order, and returns its nodes, parents first.
/// All but one of the nodes that hold facets are full.
std::vector<NodeOutline> partition_facets(std::span<FacetCentre> facets, Threads threads);

}  // namespace abut::detail
