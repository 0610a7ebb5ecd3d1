#include "tree/bounds_tree.hpp"

#include <algorithm>

namespace abut::detail {

BoundsTree::BoundsTree(std::vector<Item> items) {
  nodes.reserve(2 * items.size());
  if (!items.empty()) grow(items);
}

void BoundsTree::grow(std::span<Item> items) {
  const std::size_t node = nodes.size();
  nodes.push_back({items[0].box, 0, items[0].index});
  if (items.size() == 1) return;

  // A sample of the low corners is enough to choose the cut.
  Bounds spread = empty_bounds;
  for (std::size_t i = 0; i < items.size(); i += items.size() / 16 + 1)
    spread = merged(spread, items[i].box.min);
  const auto axis = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[longest_axis(spread)];
  const auto start = [&](const Item& item) { return item.box.min.*axis; };
  const double middle = centre(spread).*axis;
  auto cut = std::partition(items.begin(), items.end(),
                            [&](const Item& item) { return start(item) < middle; });
  // A least share for each side bounds the depth of the tree.
  if (std::min(cut - items.begin(), items.end() - cut) <= std::ssize(items) / 8) {
    cut = items.begin() + std::ssize(items) / 2;
    std::ranges::nth_element(items, cut, {}, start);
  }
  grow({items.begin(), cut});
  const auto second = static_cast<std::uint32_t>(nodes.size());
  grow({cut, items.end()});
  nodes[node] = {merged(nodes[node + 1].box, nodes[second].box), second, 0};
}

}  // namespace abut::detail
