#include "scene/broad_phase.hpp"

#include <algorithm>
#include <numeric>

#include "math/bounds.hpp"

namespace abut::detail {

std::vector<IndexPair> overlapping_pairs(std::span<const Bounds> boxes) {
  std::vector<std::uint32_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return boxes[i].min.x; });
  std::vector<IndexPair> pairs;
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && boxes[*j].min.x <= boxes[*i].max.x; ++j) {
      if (overlap(boxes[*i], boxes[*j])) pairs.push_back({std::min(*i, *j), std::max(*i, *j)});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace abut::detail
