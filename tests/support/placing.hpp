#pragma once

#include <vector>

#include "abut/mesh_distance.hpp"
#include "math/bounds.hpp"
#include "support/random.hpp"

namespace abut::test {

/// The mesh about the origin, with a diagonal of 1.
inline Mesh at_unit_size(const Mesh& mesh) {
  using namespace detail;
  const Bounds box = mesh.bounds();
  std::vector<Vec3> vertices;
  for (const Vec3& vertex : mesh.vertices())
    vertices.push_back((vertex - centre(box)) / norm(box.max - box.min));
  return {vertices, {mesh.facets().begin(), mesh.facets().end()}};
}

/// A random pose of `b`, brought in from afar until it is within 1% of `gap` from `a`. A negative
/// gap takes it that much further than contact, so that they cross. Both are of unit size.
inline Pose pose_at_gap(const Mesh& a, const Mesh& b, double gap, Random& random) {
  using namespace detail;
  const double stop = gap > 0 ? gap : 1e-3;
  for (;;) {
    const Rotation rotation = random.rotation();
    const Vec3 away = random.direction();
    for (double apart = 1 + stop; apart > 0;) {
      const double excess = distance(a, {}, b, {apart * away, rotation}).distance - stop;
      apart -= excess;
      if (excess > 0.01 * stop) continue;
      const Pose pose = {(apart + std::min(gap, 0.0)) * away, rotation};
      if (gap > 0 || intersects(a, {}, b, pose)) return pose;
      break;
    }
  }
}

}  // namespace abut::test
