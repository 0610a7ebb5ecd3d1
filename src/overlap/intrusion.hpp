#pragma once

#include "abut/overlap.hpp"
#include "overlap/depth_field.hpp"
#include "overlap/meeting.hpp"

namespace abut::detail {

/// Two bodies whose insides meet. It refers to its arguments.
struct OverlappingPair {
  OverlappingPair(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b);

  std::array<DepthField, 2> bodies;
  /// If both are meshes with an inside.
  std::optional<Meeting> meeting;
  /// It holds the common region.
  Bounds bounds;
  /// Lengths below this are noise.
  double rounding;
};

struct Intrusion {
  double lower = 0;
  /// Up to twice the pair's rounding.
  double upper = 0;
  /// Where `lower` is attained, unless that is zero.
  Vec3 at;
};

/// With a `threshold`, it ends once the intrusion is known to be above that, and otherwise goes on
/// until it is known not to be. At most one body may be a half-space.
Intrusion intrusion_of(const OverlappingPair& pair, const OverlapOptions& options,
                       double threshold = infinity);

/// Whether the common region of two solids, whose intrusion is at most `upper`, may hold a point
/// that is equally near to sides of one of them that face opposite ways.
bool reaches_middle_of_wall(const OverlappingPair& pair, double upper);

}  // namespace abut::detail
