#pragma once

#include <vector>

#include "tree/box_tree.hpp"

namespace abut::detail {

/// A value for each box, by its index: `of_facet` for a facet, and for a group its boxes' merged.
template <class OfFacet, class Merge>
auto fold_boxes(const BoxTree& tree, const OfFacet& of_facet, const Merge& merge) {
  std::vector<decltype(of_facet(0))> values(tree.nodes.size() * node_width);
  // A node comes after the box that holds it.
  for (auto node = static_cast<std::uint32_t>(tree.nodes.size()); node-- > 0;) {
    const BoxRange boxes = tree.boxes_in(node);
    for (std::uint32_t box = boxes.first; box < boxes.last; ++box) {
      if (tree.child(box) == 0) {
        values[box] = of_facet(tree.least_facet(box));
        continue;
      }
      const BoxRange inner = tree.boxes_in(tree.child(box));
      values[box] = values[inner.first];
      for (std::uint32_t part = inner.first + 1; part < inner.last; ++part)
        values[box] = merge(values[box], values[part]);
    }
  }
  return values;
}

}  // namespace abut::detail
