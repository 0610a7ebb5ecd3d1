#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/bounds.hpp"

namespace abut::detail {

/// A binary tree over finite axis-aligned boxes.
struct BoundsTree {
  struct Item {
    Bounds box;
    std::uint32_t index;
  };

  /// Its first child is the next node.
  struct Node {
    Bounds box;
    /// Zero in a leaf.
    std::uint32_t second_child;
    /// A leaf's item.
    std::uint32_t index;

    [[nodiscard]] bool is_leaf() const { return second_child == 0; }
  };

  explicit BoundsTree(std::vector<Item> items);

  /// Calls `visit` with the index of each item that shares a point with `box`, in no set order.
  template <class Visit>
  void for_each_meeting(const Bounds& box, const Visit& visit, std::uint32_t from = 0) const {
    for (; from < nodes.size() && overlap(nodes[from].box, box); from = nodes[from].second_child) {
      if (nodes[from].is_leaf()) return visit(nodes[from].index);
      for_each_meeting(box, visit, from + 1);
    }
  }

  /// Each before its children. None without items.
  std::vector<Node> nodes;

 private:
  void grow(std::span<Item> items);
};

}  // namespace abut::detail
