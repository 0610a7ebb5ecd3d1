#pragma once

#include <vector>

#include "math/bounds.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {

using Boxes = std::vector<Bounds>;

/// One shell and one part for each box.
inline Mesh mesh_of(const Boxes& boxes) {
  std::vector<Triangle> triangles;
  MeshOptions options;
  for (const Bounds& box : boxes) {
    if (!triangles.empty()) options.part_starts.push_back(static_cast<unsigned>(triangles.size()));
    for (const Triangle& each : triangles_of(box_mesh(box.min, box.max))) triangles.push_back(each);
  }
  return Mesh(triangles, options);
}

/// With whole coordinates from 0 to 5, so that they often mate, cross and repeat.
inline Boxes lattice_boxes(Random& random, int count) {
  Boxes boxes;
  const auto whole = [&](int below) { return std::floor(random.uniform(0, below)); };
  for (int i = 0; i < count; ++i) {
    const Vec3 low = {whole(3), whole(3), whole(3)};
    boxes.push_back({low, {low.x + 1 + whole(3), low.y + 1 + whole(3), low.z + 1 + whole(3)}});
  }
  return boxes;
}

/// About Z, from -`half_height` to `half_height`. With an `inner` radius of zero it is a shaft.
inline Mesh tube_mesh(double inner, double outer, double half_height, int sides) {
  return grid_mesh(sides, 4, [&](double u, double v) {
    const int corner = static_cast<int>(4 * v) % 4;
    const double radius = corner == 1 || corner == 2 ? outer : inner;
    return Vec3{radius * on_circle(u).x, radius * on_circle(u).y,
                corner < 2 ? -half_height : half_height};
  });
}

}  // namespace abut::test
