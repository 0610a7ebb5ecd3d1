#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "tree/box_tree.hpp"

namespace abut::detail {

/// A point and a facet in the tree's frame.
using FloatPoint = std::array<float, 3>;
using FloatTriangle = std::array<FloatPoint, 3>;

/// One of each for every slot of a node.
using SlotPoints = std::array<Slots<float>, 3>;
using SlotTriangles = std::array<SlotPoints, 3>;

inline Vec3 widened(const FloatPoint& a) { return {a[0], a[1], a[2]}; }

inline void set_slot(SlotPoints& points, std::size_t slot, const FloatPoint& point) {
  points[0][slot] = point[0];
  points[1][slot] = point[1];
  points[2][slot] = point[2];
}

inline void copy_box(const BoxNode& from, std::size_t from_slot, BoxNode& to, std::size_t slot) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    to.centre[axis][slot] = from.centre[axis][from_slot];
    to.axis_u[axis][slot] = from.axis_u[axis][from_slot];
    to.axis_v[axis][slot] = from.axis_v[axis][from_slot];
    to.half[axis][slot] = from.half[axis][from_slot];
  }
}

/// Gives each of up to eight facets the box in its own slot.
void fit_facet_boxes(std::span<const FloatTriangle> facets, BoxNode& node);
/// The same for several nodes, which is faster.
void fit_facet_boxes(std::span<const SlotTriangles> leaves, std::span<BoxNode* const> nodes);

/// Fits one slot's box around all the facets.
void fit_group_box(std::span<const FloatTriangle> facets, BoxNode& node, std::size_t slot);

/// Points by their coordinates.
using PointColumns = std::array<std::span<const float>, 3>;

/// How the boxes of one node's groups follow their points.
struct GroupGuides {
  /// Each slot's points run from `first` up to `last`: none, or at least `node_width`.
  Slots<std::uint32_t> first;
  Slots<std::uint32_t> last;
  /// Three of them, a triangle.
  std::array<Slots<std::uint32_t>, 3> anchors;
  /// Two axes of the box, as sums of the triangle's edges from its first corner and of its normal,
  /// whose length is the root of twice its area.
  SlotPoints u;
  SlotPoints v;
};

/// Sets the triangles whose corners have these indices.
inline void gather(const std::array<Slots<std::uint32_t>, 3>& corners, const PointColumns& points,
                   SlotTriangles& triangles) {
  for (std::size_t i = 0; i < 3; ++i) {
#pragma GCC unroll 8
    for (std::size_t slot = 0; slot < node_width; ++slot) {
      const std::uint32_t at = corners[i][slot];
      set_slot(triangles[i], slot, {points[0][at], points[1][at], points[2][at]});
    }
  }
}

/// Fits the box of each slot that has points.
void fit_group_boxes(const GroupGuides& guides, const PointColumns& points, BoxNode& node);

}  // namespace abut::detail
