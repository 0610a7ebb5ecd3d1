#include "field/nodes.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "abut/error.hpp"
#include "math/checks.hpp"

namespace abut {

std::size_t node_count(const Grid& grid) {
  if (std::ranges::count(grid.shape, 0U) > 0) return 0;
  std::size_t count = 1;
  for (const std::size_t length : grid.shape) {
    if (length > max_grid_nodes / count)
      throw InvalidInput("shape", "gives more than " + std::to_string(max_grid_nodes) + " nodes");
    count *= length;
  }
  return count;
}

namespace detail {
namespace {

std::vector<double> stretched_axis(const Grid& grid, int axis) {
  const std::span<const double> given = grid.axes[axis];
  const std::string name = indexed("axes", axis);
  if (given.size() != grid.shape[axis]) {
    throw InvalidInput(name, "has " + std::to_string(given.size()) + " coordinates for " +
                                 std::to_string(grid.shape[axis]) + " nodes");
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!is_coordinate(given[i])) require_coordinate(given[i], indexed(name, i));
    if (i > 0 && given[i] <= given[i - 1]) {
      throw InvalidInput(indexed(name, i), "must ascend, but " + to_text(given[i]) + " follows " +
                                               to_text(given[i - 1]));
    }
  }
  return {given.begin(), given.end()};
}

std::vector<double> uniform_axis(const Grid& grid, int axis) {
  const double origin = coordinate(grid.origin, axis);
  const double spacing = coordinate(grid.spacing, axis);
  require_coordinate(origin, "origin");
  require_coordinate(spacing, "spacing");
  if (spacing <= 0) throw InvalidInput("spacing", "must be positive, not " + to_text(spacing));
  constexpr std::int64_t farthest = std::int64_t{1} << 52;
  const std::int64_t first = grid.first[axis];
  if (first < -farthest || first > farthest) throw InvalidInput("first", "is beyond 2^52");
  std::vector<double> nodes(node_count(grid) == 0 ? 0 : grid.shape[axis]);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = origin + static_cast<double>(first + static_cast<std::int64_t>(i)) * spacing;
    if (!is_coordinate(nodes[i])) require_coordinate(nodes[i], "a node's coordinate");
  }
  return nodes;
}

}  // namespace

Nodes::Nodes(const Grid& grid) : axes_{0, 1, 2} {
  for (const int axis : axes_)
    coordinates_[axis] = (grid.axes[axis].empty() ? uniform_axis : stretched_axis)(grid, axis);
  if (grid.order == GridOrder::fortran) std::ranges::reverse(axes_);
  // An axis of one node has no say in the layout, and would make rows or planes of next to nothing.
  std::stable_partition(axes_.begin(), axes_.end(),
                        [&](int axis) { return grid.shape[axis] == 1; });
  for (std::size_t level = 0; level < 3; ++level) {
    levels_[axes_[level]] = level;
    all_.end[level] = grid.shape[axes_[level]];
  }
}

std::array<std::size_t, 2> Nodes::between(const Block& block, std::size_t level, double low,
                                          double high) const {
  const double* const first = coordinates(level).data();
  const double* const last = first + block.end[level];
  const double* const begin = std::lower_bound(first + block.begin[level], last, low);
  const double* const end =
      begin == last || *begin > high ? begin : std::upper_bound(begin, last, high);
  return {static_cast<std::size_t>(begin - first), static_cast<std::size_t>(end - first)};
}

Block Nodes::within(const Block& block, const Bounds& region) const {
  Block part;
  for (std::size_t level = 0; level < 3; ++level) {
    const auto [begin, end] = between(block, level, coordinate(region.min, axis(level)),
                                      coordinate(region.max, axis(level)));
    part.begin[level] = begin;
    part.end[level] = end;
  }
  return part;
}

std::array<Block, 2> Nodes::halves(const Block& block) const {
  const auto extent = [&](std::size_t level) {
    const std::span<const double> along = coordinates(level);
    return block.length(level) == 1 ? -1 : along[block.end[level] - 1] - along[block.begin[level]];
  };
  const std::size_t level = std::ranges::max(NodeIndex{0, 1, 2}, {}, extent);
  std::array parts = {block, block};
  const std::size_t lower = block.length(level) == 2 ? 1 : (block.length(level) + 2) / 4 * 2;
  parts[0].end[level] = parts[1].begin[level] = block.begin[level] + lower;
  return parts;
}

void Marks::set(const Block& part) {
  part.for_rows([&](const NodeIndex& first) { std::fill_n(&(*this)[first], part.length(2), 1); });
}

bool Marks::any(const Block& part) {
  bool found = false;
  part.for_rows([&](const NodeIndex& first) {
    found = found || std::memchr(&(*this)[first], 1, part.length(2)) != nullptr;
  });
  return found;
}

}  // namespace detail
}  // namespace abut
