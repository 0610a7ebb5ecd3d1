#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/threads.hpp"

namespace abut::detail {

inline constexpr std::size_t node_width = 8;

/// Every rounding error that scales with a box's size, in fitting it or in testing it, is less than
/// this times the sum of its half sides.
inline constexpr float box_rounding = 0x1p-17F;

template <class T>
using Slots = std::array<T, node_width>;

inline std::array<float, 3> narrowed(const Vec3& a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

/// Eight oriented boxes, in the tree's own frame. Each holds one facet or one other node.
struct alignas(32) BoxNode {
  /// Marks a slot that holds nothing, in `least_facet`.
  static constexpr std::int32_t empty = -1;

  std::array<Slots<float>, 3> centre;
  /// Two of the box's axes. The third is their cross product.
  std::array<Slots<float>, 3> axis_u;
  std::array<Slots<float>, 3> axis_v;
  std::array<Slots<float>, 3> half;
  /// A facet's longest edge is the side of its box at -v. This is the u of the corner opposite.
  Slots<float> apex;
  /// The node that the box holds, or 0 if it holds a facet.
  Slots<std::uint32_t> child;
  /// The smallest index of a facet in the box.
  Slots<std::int32_t> least_facet;
};

/// The boxes from `first` up to `last`, which is not one of them.
struct BoxRange {
  std::uint32_t first;
  std::uint32_t last;
};

/// A box grown by a disc across its third axis, and then by a ball. It is exactly a box, sphere,
/// capsule, cylinder or slab, and can hold any other bounded shape.
struct Envelope {
  Vec3 centre;
  /// Orthonormal.
  Vec3 axis_u = {1, 0, 0};
  Vec3 axis_v = {0, 1, 0};
  Vec3 half;
  double disc = 0;
  double ball = 0;
};

/// A tree of oriented boxes in single precision, which only ever rules facets out.
///
/// Its frame is the mesh's, centred and scaled so that no coordinate reaches 2: a part far from
/// the origin loses nothing. The first box of node 0 holds everything.
struct BoxTree {
  /// The indices must be valid, and there must be a facet.
  BoxTree(std::span<const Vec3> vertices, std::span<const Facet> facets, Threads threads);

  /// A tree whose one facet is the envelope. In a search it must be `b`.
  explicit BoxTree(const Envelope& shape);

  // A box's index is its node's times `node_width`, plus its slot.

  [[nodiscard]] std::uint32_t child(std::uint32_t box) const {
    return nodes[box / node_width].child[box % node_width];
  }
  [[nodiscard]] std::uint32_t least_facet(std::uint32_t box) const {
    return static_cast<std::uint32_t>(nodes[box / node_width].least_facet[box % node_width]);
  }
  [[nodiscard]] BoxRange boxes_in(std::uint32_t node) const {
    std::uint32_t count = node_width;
    while (nodes[node].least_facet[count - 1] == BoxNode::empty) --count;
    const auto first = static_cast<std::uint32_t>(node * node_width);
    return {first, first + count};
  }

  /// Whether `test` holds for every facet in the box. It stops at the first that fails.
  template <class Test>
  bool all_facets(std::uint32_t box, const Test& test) const {
    if (child(box) == 0) return test(least_facet(box));
    const BoxRange range = boxes_in(child(box));
    for (std::uint32_t inner = range.first; inner < range.last; ++inner) {
      if (!all_facets(inner, test)) return false;
    }
    return true;
  }

  /// Of the vertices that facets use, in the mesh's frame.
  Bounds bounds;
  /// A ball about the middle of `bounds` that holds every facet.
  Vec3 centre;
  double radius;
  /// No coordinate in that ball is larger.
  double outreach;
  /// The length, in the mesh's frame, of 1 in the tree's. A power of two.
  double unit;
  std::vector<BoxNode> nodes;
  std::optional<Envelope> envelope;
};

}  // namespace abut::detail
