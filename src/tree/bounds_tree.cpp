#include "tree/bounds_tree.hpp"

#include <algorithm>
#include <utility>

namespace abut::detail {

BoundsTree::BoundsTree(std::vector<Item> items, std::span<const Bounds> boxes)
    : items_(std::move(items)) {
  if (!items_.empty()) build(0, static_cast<std::uint32_t>(items_.size()), boxes);
}

// Both orders are total, so the tree does not depend on what `nth_element` leaves.
Bounds BoundsTree::build(std::uint32_t first, std::uint32_t count, std::span<const Bounds> boxes) {
  constexpr std::uint32_t leaf_size = 8;
  const std::span<Item> items = std::span(items_).subspan(first, count);
  const std::size_t index = nodes_.size();
  nodes_.emplace_back();
  Bounds box = empty_bounds;
  for (const Item& item : items) box = merged(box, item.centre);
  if (count <= leaf_size) {
    std::ranges::sort(items, {}, &Item::index);
    if (!boxes.empty()) {
      for (const Item& item : items) box = merged(box, boxes[item.index]);
    }
    nodes_[index] = {box, first, count};
    return box;
  }
  const auto along = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[longest_axis(box)];
  const std::uint32_t half = count / 2;
  std::ranges::nth_element(items, items.begin() + half, [&](const Item& a, const Item& b) {
    return a.centre.*along < b.centre.*along ||
           (a.centre.*along == b.centre.*along && a.index < b.index);
  });
  box = build(first, half, boxes);
  const auto upper = static_cast<std::uint32_t>(nodes_.size());
  box = merged(box, build(first + half, count - half, boxes));
  nodes_[index] = {box, upper, 0};
  return box;
}

}  // namespace abut::detail
