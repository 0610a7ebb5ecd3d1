#pragma once

#include "abut/overlap.hpp"

namespace abut::detail {

struct FoundExit {
  /// Moving the first body by `length * direction`, as rounded, frees it.
  Vec3 direction;
  double length = 0;
  /// No shorter move does. It equals `length` if they differ only by rounding.
  double lower = 0;
};

/// For bodies that overlap, of which one is a mesh. With a half-space, `known` is their proximity.
FoundExit find_exit(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                    const ExitOptions& options, const Proximity& known);

}  // namespace abut::detail
