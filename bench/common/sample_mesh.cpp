#include "common/sample_mesh.hpp"

#include <algorithm>
#include <unordered_map>

#include "abut/io.hpp"
#include "math/vec.hpp"
#include "support/placing.hpp"

namespace abut::bench {
namespace {

using namespace detail;

std::vector<Vec3> vertex_normals(const Mesh& mesh) {
  std::vector<Vec3> normals(mesh.vertices().size());
  for (std::size_t i = 0; i < mesh.facets().size(); ++i) {
    const auto [a, b, c] = mesh.triangle(i).points;
    for (const std::uint32_t vertex : mesh.facets()[i])
      normals[vertex] = normals[vertex] + cross(b - a, c - a);
  }
  for (Vec3& normal : normals) {
    if (normal != Vec3{}) normal = normalized(normal);
  }
  return normals;
}

Mesh subdivided(const Mesh& mesh) {
  const std::vector<Vec3> normals = vertex_normals(mesh);
  std::vector<Vec3> vertices(mesh.vertices().begin(), mesh.vertices().end());
  std::unordered_map<std::uint64_t, std::uint32_t> middles;
  // The middle of the cubic that leaves each end in its tangent plane.
  const auto middle = [&](std::uint32_t i, std::uint32_t j) {
    const auto [found, is_new] =
        middles.try_emplace(std::uint64_t{std::min(i, j)} << 32 | std::max(i, j), vertices.size());
    if (is_new) {
      const Vec3 edge = vertices[j] - vertices[i];
      const Vec3 lift = dot(edge, normals[j]) * normals[j] - dot(edge, normals[i]) * normals[i];
      vertices.push_back(vertices[i] + edge / 2 + lift / 8);
    }
    return found->second;
  };
  std::vector<Facet> facets;
  for (const auto& [a, b, c] : mesh.facets()) {
    const Facet inner = {middle(a, b), middle(b, c), middle(c, a)};
    facets.insert(
        facets.end(),
        {{a, inner[0], inner[2]}, {inner[0], b, inner[1]}, {inner[2], inner[1], c}, inner});
  }
  return {vertices, facets};
}

}  // namespace

Mesh sample_mesh(const std::string& name, int subdivisions) {
  Mesh mesh = test::at_unit_size(read_mesh(
      name.find('.') != std::string::npos ? name : ABUT_SAMPLE_MESHES "/" + name + ".off"));
  for (int i = 0; i < subdivisions; ++i) mesh = subdivided(mesh);
  return mesh;
}

}  // namespace abut::bench
