#pragma once

#include <array>
#include <functional>
#include <vector>

#include "overlap/inner_piece.hpp"

namespace abut::detail {

/// Of `a` and of `b`.
using PiecePair = std::array<InnerPiece, 2>;

/// Where a facet crosses another, or enters a shape.
struct SurfaceCrossing {
  /// On both, or on the facet.
  Vec3 point;
  /// How plainly they cross: a length.
  double margin = 0;
  /// A shape has none.
  std::array<Wall, 2> facets;
};

/// Those whose margin is above `slack`, when the first body is at another pose. One of the bodies
/// must be a mesh.
std::vector<SurfaceCrossing> surface_crossings(const std::array<DepthField, 2>& bodies,
                                               const Pose& pose_a, double slack);

/// Offers pieces of the bodies that are likely to overlap when the first has moved, the larger ones
/// first, until `take` returns true. Returns whether it did.
bool offer_crossing_pieces(const std::array<DepthField, 2>& bodies, const Vec3& move, double reach,
                           double slack, const std::function<bool(const PiecePair&)>& take);

/// The pieces that hold a common point of the bodies, when the first has moved.
std::optional<PiecePair> pieces_at(const std::array<DepthField, 2>& bodies, const Vec3& move,
                                   const Vec3& point, double reach, double slack);

/// Of a mesh: its skin and its sheet, where it has them.
std::vector<PlacedWalls> surfaces_of(const DepthField& body, const Pose& pose);

inline Pose moved_by(const Pose& pose, const Vec3& move) {
  return {pose.position.vec() + move, pose.rotation};
}

}  // namespace abut::detail
