#include <utility>
#include <vector>

#include "abut/mesh.hpp"
#include "abut/shape.hpp"

namespace abut {

Shape convex_hull(const Mesh& mesh) {
  const std::span<const Vec3> vertices = mesh.vertices();
  std::vector<bool> used(vertices.size());
  for (const Facet& facet : mesh.facets()) {
    for (const std::uint32_t corner : facet) used[corner] = true;
  }
  Hull hull;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (used[i]) hull.points.push_back(vertices[i]);
  }
  return {std::move(hull)};
}

}  // namespace abut
