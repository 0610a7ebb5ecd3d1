#pragma once

#include "abut/sweep.hpp"
#include "math/vec.hpp"

namespace abut::detail::sweep {

/// A Motion, as its speeds.
class Path {
 public:
  explicit Path(const Motion& motion);

  /// For a time in [0, 1].
  [[nodiscard]] Pose at(double time) const;

  [[nodiscard]] Vec3 velocity() const {
    return motion_.to.position.vec() - motion_.from.position.vec();
  }
  /// The angular velocity, in the world frame.
  [[nodiscard]] Vec3 spin() const { return 2 * half_angle_ * axis_; }
  [[nodiscard]] bool turns() const { return half_angle_ > 0; }
  /// Whether the two quaternions are exactly proportional. `turns` can round a tiny turn away.
  [[nodiscard]] bool keeps_rotation() const;
  /// The unit axis of the turn in the body's own frame, where it is constant too. Zero without one.
  [[nodiscard]] Vec3 own_axis() const {
    return transposed_times(motion_.from.rotation.matrix(), axis_);
  }

 private:
  Motion motion_;
  Quaternion start_;
  Vec3 axis_;
  double half_angle_ = 0;
};

}  // namespace abut::detail::sweep
