#include "tree/partition.hpp"

#include <algorithm>
#include <bit>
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
template <class IsLower>
std::size_t move_to_front(std::span<FacetCentre> facets, const IsLower& is_lower) {
  std::size_t lower = 0;
  for (FacetCentre& facet : facets) {
    const bool moves = is_lower(facet);
    std::swap(facet, facets[lower]);
    lower += moves ? 1 : 0;
  }
  return lower;
}

// Moves the `count` lowest facets to the front. Boxes are fitted to facets in the order that this
// leaves, and that of std::nth_element depends on the standard library.
void select_lowest(std::span<FacetCentre> facets, std::size_t count, std::size_t axis) {
  const auto is_before = [&](const FacetCentre& a, const FacetCentre& b) {
    return a.point[axis] != b.point[axis] ? a.point[axis] < b.point[axis] : a.facet < b.facet;
  };
  // After a run of bad pivots, a sort bounds the time.
  for (auto rounds = 2 * std::bit_width(facets.size()); 0 < count && count < facets.size();
       --rounds) {
    if (facets.size() < 4 || rounds == 0) return std::sort(facets.begin(), facets.end(), is_before);
    const auto at_quarter = [&](std::size_t i) { return facets[facets.size() * i / 4]; };
    const auto [low, high] = std::minmax({at_quarter(1), at_quarter(3)}, is_before);
    const FacetCentre pivot = std::clamp(at_quarter(2), low, high, is_before);
    const std::size_t lower =
        move_to_front(facets, [&](const FacetCentre& facet) { return is_before(facet, pivot); });
    facets = count <= lower ? facets.first(lower) : facets.subspan(lower);
    if (count > lower) count -= lower;
  }
}

// Cuts near the middle of the spread, at a multiple of `grain`, and returns where.
std::size_t cut(std::span<FacetCentre> facets, const Spread& spread, std::size_t grain) {
  const std::size_t grains = (facets.size() + grain - 1) / grain;
  // A least share for each side bounds the depth of the tree.
  const std::size_t least = std::max<std::size_t>(grains / 8, 1);
  const std::size_t lower = move_to_front(
      facets, [&](const FacetCentre& facet) { return facet.point[spread.axis] < spread.middle; });
  const std::size_t at = grain * std::clamp((lower + grain / 2) / grain, least, grains - least);
  if (at > lower) select_lowest(facets.subspan(lower), at - lower, spread.axis);
  if (at < lower) select_lowest(facets.first(lower), at, spread.axis);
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
