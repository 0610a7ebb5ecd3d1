#pragma once

#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/proximity.hpp"

namespace abut {

/// A body that moves at velocity v, and turns about its position at angular velocity w, both along
/// the world's axes, changes the distance at the rate linear · v + angular · w.
struct PoseGradient {
  Vec3 linear;
  Vec3 angular;

  friend bool operator==(const PoseGradient&, const PoseGradient&) = default;
};

struct DistanceGradient {
  PoseGradient a;
  PoseGradient b;

  friend bool operator==(const DistanceGradient&, const DistanceGradient&) = default;
};

/// A signed distance with its gradient.
struct DistanceWithGradient : DistanceGradient {
  double distance = 0;

  friend bool operator==(const DistanceWithGradient&, const DistanceWithGradient&) = default;
};

/// The gradient of the signed distance in `found`, the answer of `proximity` at these poses.
///
/// Where the normal or the witnesses are not unique, as when a face lies on a face, the distance
/// has a kink. This is then the gradient for the ones in `found`.
[[nodiscard]] ABUT_API DistanceGradient distance_gradient(const Pose& pose_a, const Pose& pose_b,
                                                          const Proximity& found);

/// The same for the proximity of two bodies.
[[nodiscard]] ABUT_API DistanceWithGradient distance_gradient(BodyRef a, const Pose& pose_a,
                                                              BodyRef b, const Pose& pose_b);

[[nodiscard]] ABUT_API std::vector<DistanceWithGradient> distance_gradient_batch(
    BodyRef a, std::span<const Pose> poses_a, BodyRef b, std::span<const Pose> poses_b,
    Threads threads = {});

}  // namespace abut
