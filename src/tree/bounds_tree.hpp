#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "math/bounds.hpp"

namespace abut::detail {

/// A binary tree of axis-aligned boxes, which is quick to build. It is exported for abut::robot.
class ABUT_API BoundsTree {
 public:
  struct Item {
    Vec3 centre;
    std::uint32_t index = 0;
  };

  /// A leaf has `count` items from `first`. Otherwise the lower half is next, and the upper at
  /// `first`.
  struct Node {
    Bounds box;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  BoundsTree() = default;
  /// An item's box is `boxes[index]`, or without any boxes, its centre alone.
  explicit BoundsTree(std::vector<Item> items, std::span<const Bounds> boxes = {});

  /// Calls `visit(item)` in each leaf that `enter(box)` admits, with all the boxes above it. Of two
  /// halves, the one toward `near` comes first.
  template <class Enter, class Visit>
  void search(const Vec3& near, const Enter& enter, const Visit& visit) const {
    if (nodes_.empty()) return;
    std::array<std::uint32_t, 40> stack;
    stack[0] = 0;
    for (std::size_t size = 1; size > 0;) {
      const std::uint32_t index = stack[--size];
      const Node& node = nodes_[index];
      if (!enter(node.box)) continue;
      if (node.count > 0) {
        for (const Item& item : items_of(node)) visit(item);
        continue;
      }
      const Vec3 offset = near - centre(node.box);
      const bool upper_first = coordinate(offset, longest_axis(node.box)) > 0;
      stack[size++] = upper_first ? index + 1 : node.first;
      stack[size++] = upper_first ? node.first : index + 1;
    }
  }

  /// Each before those under it.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Item> items_of(const Node& node) const {
    return std::span(items_).subspan(node.count > 0 ? node.first : 0, node.count);
  }

 private:
  Bounds build(std::uint32_t first, std::uint32_t count, std::span<const Bounds> boxes);

  std::vector<Item> items_;
  std::vector<Node> nodes_;
};

}  // namespace abut::detail
