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

/// A random pose of a body, brought in from afar until `distance_at(pose)` is within 1% of `gap`. A
/// negative gap takes it that much further than contact, so that it crosses. Bodies are of unit
/// size.
template <class Distance>
Pose pose_at_gap(const Distance& distance_at, double gap, Random& random) {
  using namespace detail;
  const double stop = gap > 0 ? gap : 1e-3;
  for (;;) {
    const Rotation rotation = random.rotation();
    const Vec3 away = random.direction();
    for (double apart = 1 + stop; apart > 0;) {
      const double excess = distance_at(Pose{apart * away, rotation}) - stop;
      apart -= excess;
      if (excess > 0.01 * stop) continue;
      const Pose pose = {(apart + std::min(gap, 0.0)) * away, rotation};
      if (gap > 0 || distance_at(pose) == 0) return pose;
      break;
    }
  }
}

inline Pose pose_at_gap(const Mesh& a, const Mesh& b, double gap, Random& random) {
  return pose_at_gap([&](const Pose& pose) { return distance(a, {}, b, pose).distance; }, gap,
                     random);
}

}  // namespace abut::test
