#pragma once

#include <vector>

#include "abut/body.hpp"
#include "body/fixed_pieces.hpp"
#include "tree/pair_search.hpp"

namespace abut::detail {

/// A body in Q32.32 at its pose, and its twin, measured from an origin. It refers to the body and
/// the pose.
struct TwinnedBody {
  TwinnedBody(fixed::BodyRef given, const fixed::Pose& at, const fixed::Vec3& origin);
  TwinnedBody(const TwinnedBody&) = delete;

  [[nodiscard]] FixedPiece piece(std::size_t facet) const { return piece_of(body, pose, facet); }

  fixed::BodyRef body;
  const fixed::Pose& pose;
  BodyRef twin;
  Pose twin_pose;
  PlacedTree tree;
};

/// Any body and a mesh, in Q32.32. Their twins are measured from the mesh's position.
class FixedPair {
 public:
  FixedPair(fixed::BodyRef body, const fixed::Pose& pose, const fixed::Mesh& mesh,
            const fixed::Pose& mesh_pose)
      : a(body, pose, mesh_pose.position), b(mesh, mesh_pose, mesh_pose.position) {}

  /// More than a distance between the twins is off the exact one.
  [[nodiscard]] double error() const { return 8 * (a.tree.rounding + b.tree.rounding); }
  /// The same for the length of an exit, which a search finds.
  [[nodiscard]] double exit_error() const {
    return 0x1p6 * error() + 0x1p-30 * std::min(a.tree.tree.radius, b.tree.tree.radius);
  }

  /// Of the two solids.
  [[nodiscard]] fixed::Relation relation() const;
  /// Ascending: the mesh's facets that a shape touches or enters.
  [[nodiscard]] std::vector<std::uint32_t> facets_met() const;
  /// That of the first two pieces with the least signed distance.
  [[nodiscard]] fixed::Proximity nearest() const;

  TwinnedBody a;
  TwinnedBody b;

 private:
  using FacetPair = std::array<std::uint32_t, 2>;

  [[nodiscard]] bool is_inside_uncrossed(std::span<const FacetPair> touching) const;
  [[nodiscard]] std::vector<FacetPair> nearest_candidates() const;
};

/// Of any two solids. A triangle without area is `degenerate`.
fixed::Relation relation_of(fixed::BodyRef a, const fixed::Pose& pose_a, fixed::BodyRef b,
                            const fixed::Pose& pose_b);

/// `fixed_proximity_of`, with the facets' numbers.
fixed::Proximity proximity_of(const FixedPiece& a, const FixedPiece& b);

}  // namespace abut::detail
