#pragma once

#include "overlap/meeting.hpp"
#include "overlap/simplex_cell.hpp"

namespace abut::detail {

/// Two bodies whose insides meet. It refers to its arguments, and is exported for abut::io.
struct OverlappingPair {
  ABUT_API OverlappingPair(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b);

  struct BoxedDepth {
    double bound = infinity;
    Vec3 at;
  };

  /// How deep the region's box is in a body's box, both in that body's frame, and a point that is
  /// as deep. The body's own surface is no farther.
  [[nodiscard]] BoxedDepth boxed_depth(std::size_t host) const;

  /// The region holds no ball of a greater radius.
  [[nodiscard]] double widest_ball() const;

  /// They hold the region.
  [[nodiscard]] std::vector<SimplexCell> cells() const;

  std::array<BodyRef, 2> sources;
  std::array<DepthField, 2> bodies;
  /// If both are meshes with an inside.
  std::optional<Meeting> meeting;
  /// It holds the common region.
  Bounds bounds;
  /// Lengths below this are noise.
  double rounding;

 private:
  /// Whether `meeting` is the whole of the region.
  bool is_enclosed_ = false;
};

}  // namespace abut::detail
