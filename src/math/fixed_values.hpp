#pragma once

#include <array>

#include "abut/fixed_geometry.hpp"
#include "math/exact_values.hpp"

// From exact numbers in raw units to Q32.32, each component rounded once to nearest-even.
namespace abut::detail {

/// Saturating.
fixed::Vec3 nearest_fixed(const FractionVec& a);

/// The unit vector of one that is not zero.
fixed::Vec3 nearest_direction(const RealVec& a);

/// For a point within twice the range.
fixed::Anchor nearest_anchor(const fixed::Pose& frame, const FractionVec& local);

/// A pose in exact numbers.
struct ExactPose {
  RealVec position;
  RealRotation rotation;

  ExactPose(Reals& reals, const fixed::Pose& pose)
      : position(exactly(reals, pose.position)), rotation(exactly(reals, pose.rotation)) {}
  ExactPose(Reals& reals, const Pose& pose)
      : position(exactly(reals, pose.position.vec())), rotation(exactly(reals, pose.rotation)) {}

  [[nodiscard]] FractionVec to_world(const FractionVec& local) const {
    const Real per = rotation.weight * local.denominator;
    return {rotation.to_world(local.numerator) + per * position, per};
  }
  [[nodiscard]] FractionVec to_local(const FractionVec& world) const {
    return {rotation.to_local(world.numerator - world.denominator * position),
            rotation.weight * world.denominator};
  }
};

}  // namespace abut::detail
