#pragma once

#include <cstddef>
#include <cstdint>

#include "abut/body.hpp"
#include "cloud/cloud_data.hpp"
#include "convex/piece.hpp"
#include "mesh/mesh_data.hpp"

namespace abut::detail::sweep {

/// A place in a mesh's tree: `node_width` times the node, plus the slot. In a cloud's: a node, or
/// `first_ball` plus the number of a point.
using PartId = std::uint32_t;
inline constexpr PartId whole_body = 0;
inline constexpr PartId first_ball = 1U << 31;

/// A convex set that holds a body or a part of it, in the body's frame. It refers to the body.
class BodyPart : private ConvexPiece {
 public:
  /// A whole shape, one facet or ball, or the box around a group of them.
  BodyPart(const Body& body, PartId id);

  /// For a group, the convex hull of its facets, which has none of the slack of a box. Its support
  /// function searches the tree, and adds the facets that it reads to `reads`.
  [[nodiscard]] BodyPart hull(std::size_t& reads) const;
  /// Of a group, or a facet itself.
  [[nodiscard]] BodyPart first_facet() const;

  [[nodiscard]] bool is_group() const { return node_ != 0; }
  /// A group that lies in one plane, as far as its box can tell.
  [[nodiscard]] bool is_flat_group() const { return is_group() && box_.is_flat; }
  using ConvexPiece::core, ConvexPiece::is_half_space;
  [[nodiscard]] double ball() const { return cloud_ ? cloud_->radius : ConvexPiece::ball(); }
  /// A facet's index, or one in a group. Zero for a shape.
  [[nodiscard]] std::size_t facet() const { return facet_; }

  /// Calls `visit(id)` for each part of a group.
  template <class Visit>
  void for_each_part(const Visit& visit) const {
    if (cloud_) {
      const BoundsTree::Node& group = cloud_->tree.nodes()[node_ - 1];
      for (const auto& item : cloud_->tree.items_of(group)) visit(first_ball + item.index);
      if (group.count > 0) return;
      visit(node_);
      return visit(group.first);
    }
    for (PartId slot = 0; slot < node_width; ++slot) {
      if (mesh_->fresh_tree().nodes[node_].least_facet[slot] == BoxNode::empty) continue;
      visit(static_cast<PartId>(node_ * node_width + slot));
    }
  }

  /// As ConvexPiece's.
  [[nodiscard]] Vec3 support(const Vec3& direction) const;

  /// A ball about `centre` that holds it. For a half-space, the origin.
  [[nodiscard]] const Vec3& centre() const { return centre_; }
  [[nodiscard]] double radius() const { return radius_; }
  /// No point, without the ball, is farther than this from the origin.
  [[nodiscard]] double reach() const { return safe_norm(centre_) + radius_ - ball(); }
  /// The same from a unit axis through the origin.
  [[nodiscard]] double reach_from(const Vec3& axis) const;

  /// A half-space's or facet's unit normal, or the thinnest axis of a box. Otherwise zero.
  [[nodiscard]] Vec3 normal() const;

 private:
  /// One slot of a node in the mesh's frame, grown by all that single precision may have lost.
  struct PaddedBox {
    PaddedBox() = default;
    PaddedBox(const BoxTree& tree, const BoxNode& node, std::size_t slot);

    [[nodiscard]] Vec3 support(const Vec3& direction) const;

    Vec3 centre;
    Matrix3 axes;
    Vec3 half;
    bool is_flat = false;
  };

  struct Highest {
    Vec3 point;
    double height;
  };

  void become_facet();
  void become_balls(PartId id);
  void climb(std::uint32_t node, const Vec3& direction, Highest& highest) const;

  const MeshData* mesh_ = nullptr;
  const CloudData* cloud_ = nullptr;
  /// Of a group. In a cloud, one more than its node.
  std::uint32_t node_ = 0;
  std::size_t facet_ = 0;
  /// Set only for a hull.
  std::size_t* reads_ = nullptr;
  PaddedBox box_;
  Vec3 centre_;
  double radius_ = 0;
};

}  // namespace abut::detail::sweep
