#include "tree/partition.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/parallel.hpp"

namespace abut::detail {
namespace {

struct Spread {
  std::size_t axis;
  float middle;
  float length;
};

// Along the axis on which the centres spread most.
Spread spread_of(std::span<const FacetCentre> facets) {
  std::array<float, 3> low = facets[0].point;
  std::array<float, 3> high = low;
  for (const auto& [point, facet] : facets) {
    low = {std::min(low[0], point[0]), std::min(low[1], point[1]), std::min(low[2], point[2])};
    high = {std::max(high[0], point[0]), std::max(high[1], point[1]), std::max(high[2], point[2])};
  }
  std::size_t axis = high[1] - low[1] > high[0] - low[0] ? 1 : 0;
  if (high[2] - low[2] > high[axis] - low[axis]) axis = 2;
  return {axis, (low[axis] + high[axis]) / 2, high[axis] - low[axis]};
}

// Without a branch on the data, which could not be predicted.
std::size_t move_lower_to_front(std::span<FacetCentre> facets, const Spread& spread) {
  std::size_t lower = 0;
  for (FacetCentre& facet : facets) {
    const bool is_lower = facet.point[spread.axis] < spread.middle;
    std::swap(facet, facets[lower]);
    lower += is_lower ? 1 : 0;
  }
  return lower;
}

// Cuts near the middle of the spread, at a multiple of `grain`, and returns where.
std::size_t cut(std::span<FacetCentre> facets, const Spread& spread, std::size_t grain) {
  const std::size_t grains = (facets.size() + grain - 1) / grain;
  // A least share for each side bounds the depth of the tree.
  const std::size_t least = std::max<std::size_t>(grains / 8, 1);
  const std::size_t lower = move_lower_to_front(facets, spread);
  const std::size_t at = grain * std::clamp((lower + grain / 2) / grain, least, grains - least);

  const auto is_before = [&](const FacetCentre& a, const FacetCentre& b) {
    return std::pair(a.point[spread.axis], a.facet) < std::pair(b.point[spread.axis], b.facet);
  };
  const auto first = facets.begin();
  if (at > lower) std::nth_element(first + lower, first + at, facets.end(), is_before);
  if (at < lower) std::nth_element(first, first + at, first + lower, is_before);
  return at;
}

NodeOutline outline_of(std::span<FacetCentre> facets, std::uint32_t begin, std::uint32_t end) {
  NodeOutline node = {.cuts = {begin, end}, .count = 1};
  if (end - begin <= node_width) {
    node.count = end - begin;
    for (std::uint32_t i = 0; i <= node.count; ++i) node.cuts[i] = begin + i;
    return node;
  }
  const auto part = [&](std::size_t i) {
    return facets.subspan(node.cuts[i], node.cuts[i + 1] - node.cuts[i]);
  };
  // Cutting at these multiples fills the two lowest levels, which hold nearly all the nodes.
  const std::size_t grain =
      end - begin > node_width * node_width ? node_width * node_width : node_width;
  Slots<Spread> spreads = {spread_of(part(0))};
  while (node.count < node_width) {
    std::size_t widest = node_width;
    for (std::size_t i = 0; i < node.count; ++i) {
      if (part(i).size() <= grain) continue;
      if (widest == node_width || spreads[i].length > spreads[widest].length) widest = i;
    }
    if (widest == node_width) break;
    const auto at = static_cast<std::uint32_t>(cut(part(widest), spreads[widest], grain));
    std::shift_right(node.cuts.begin() + widest, node.cuts.end(), 1);
    std::shift_right(spreads.begin() + widest, spreads.end(), 1);
    node.cuts[widest + 1] = node.cuts[widest] + at;
    ++node.count;
    for (const std::size_t i : {widest, widest + 1}) {
      if (node.count < node_width && part(i).size() > grain) spreads[i] = spread_of(part(i));
    }
  }
  return node;
}

}  // namespace

std::vector<NodeOutline> partition_facets(std::span<FacetCentre> facets, Threads threads) {
  std::vector<NodeOutline> nodes = {
      {.cuts = {0, static_cast<std::uint32_t>(facets.size())}, .count = 1}};
  for (std::size_t level = 0; level < nodes.size();) {
    const std::size_t next_level = nodes.size();
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges;
    for (; level < next_level; ++level) {
      NodeOutline& node = nodes[level];
      for (std::size_t i = 0; i < node.count; ++i) {
        if (node.cuts[i + 1] - node.cuts[i] == 1) continue;
        node.child[i] = static_cast<std::uint32_t>(next_level + ranges.size());
        ranges.emplace_back(node.cuts[i], node.cuts[i + 1]);
      }
    }
    nodes.resize(next_level + ranges.size());
    parallel_for(ranges.size(), 1, threads, [&](std::size_t i) {
      nodes[next_level + i] = outline_of(facets, ranges[i].first, ranges[i].second);
    });
  }
  return nodes;
}

}  // namespace abut::detail
