#include "abut/gradient.hpp"

#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

// The distance is a maximum over normals of a minimum over points, so to first order it changes
// as the witnesses do along the fixed normal.
DistanceGradient distance_gradient(const Pose& pose_a, const Pose& pose_b, const Proximity& found) {
  const StrictFloats strict;
  const auto pushing = [](const Pose& pose, const Vec3& point, const Vec3& away) {
    return PoseGradient{without_negative_zero(away),
                        without_negative_zero(cross(point - pose.position.vec(), away))};
  };
  return {pushing(pose_a, found.point_a, found.normal),
          pushing(pose_b, found.point_b, -found.normal)};
}

}  // namespace abut
