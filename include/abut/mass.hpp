#pragma once

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"

namespace abut {

/// Of a solid whose density is 1, in the world frame. For another density, multiply the volume and
/// the inertia by it.
struct MassProperties {
  double volume = 0;
  /// Without a volume, the middle of the body's own bounds.
  Vec3 centroid;
  /// The tensor about the centroid: entry (0, 0) is the integral of y² + z², and (0, 1) of -xy.
  Matrix3 inertia = {};
  /// The body is an open mesh, whose holes were covered.
  bool inside_estimated = false;

  friend bool operator==(const MassProperties&, const MassProperties&) = default;
};

/// A shape's come from closed forms. A mesh is the union of its shells, less its cavities, so what
/// two shells share counts once; a sheet has no volume. Throws InvalidInput for a half-space or a
/// cloud.
[[nodiscard]] ABUT_API MassProperties mass_properties(BodyRef body, const Pose& pose = {});

}  // namespace abut
