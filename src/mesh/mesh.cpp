#include "abut/mesh.hpp"

#include <string>
#include <utility>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "mesh/mesh_data.hpp"
#include "mesh/weld.hpp"
#include "number/double_double.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

void require_facet_count(std::size_t count) {
  if (count == 0) throw InvalidInput("facets", "there are none");
  if (count > max_facets) {
    throw InvalidInput("facets", std::to_string(count) + " are more than the limit of " +
                                     std::to_string(max_facets));
  }
}

void require_indices(std::span<const Facet> facets, std::size_t vertex_count) {
  for (std::size_t i = 0; i < facets.size(); ++i) {
    for (const std::uint32_t vertex : facets[i]) {
      if (vertex < vertex_count) continue;
      throw InvalidInput(indexed("facets", i), "uses vertex " + std::to_string(vertex) +
                                                   ", and there are " +
                                                   std::to_string(vertex_count));
    }
  }
}

void require_scale(const Vec3& scale) {
  for (const double factor : {scale.x, scale.y, scale.z}) {
    require_finite(factor, "scale");
    if (factor == 0) throw InvalidInput("scale", "a factor is zero");
  }
}

// Calls `field(i)` to name a vertex that is refused.
template <class Field>
void scale_vertices(std::span<Vec3> vertices, const Vec3& scale, const Field& field) {
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    Vec3& vertex = vertices[i];
    vertex = without_negative_zero({scale.x * vertex.x, scale.y * vertex.y, scale.z * vertex.z});
    if (!is_coordinate(vertex)) require_coordinate(vertex, field(i));
  }
}

std::shared_ptr<const MeshData> make_data(std::vector<Vec3> vertices, std::vector<Facet> facets,
                                          const MeshOptions& options) {
  const Vec3& scale = options.scale;
  if (((scale.x < 0) != (scale.y < 0)) != (scale.z < 0)) {
    for (Facet& facet : facets) std::swap(facet[1], facet[2]);
  }
  vertices.shrink_to_fit();
  facets.shrink_to_fit();
  return std::make_shared<const MeshData>(std::move(vertices), std::move(facets), options.threads);
}

}  // namespace

Mesh::Mesh(std::vector<Vec3> vertices, std::vector<Facet> facets, const MeshOptions& options) {
  const StrictFloats strict;
  require_facet_count(facets.size());
  require_indices(facets, vertices.size());
  require_scale(options.scale);
  scale_vertices(vertices, options.scale, [](std::size_t i) { return indexed("vertices", i); });
  data_ = make_data(std::move(vertices), std::move(facets), options);
}

Mesh::Mesh(std::span<const Triangle> triangles, const MeshOptions& options) {
  const StrictFloats strict;
  require_facet_count(triangles.size());
  require_scale(options.scale);
  std::vector<Vec3> vertices;
  std::vector<Facet> facets(triangles.size());
  {
    VertexWelder welder(triangles.size() / 2);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      std::array corners = triangles[i].points;
      scale_vertices(corners, options.scale, [&](std::size_t) { return indexed("triangles", i); });
      for (std::size_t k = 0; k < 3; ++k) facets[i][k] = welder.add(corners[k], vertices);
    }
  }
  data_ = make_data(std::move(vertices), std::move(facets), options);
}

std::span<const Vec3> Mesh::vertices() const noexcept { return data_->vertices; }
std::span<const Facet> Mesh::facets() const noexcept { return data_->facets; }
Bounds Mesh::bounds() const noexcept { return data_->tree.bounds; }

Triangle Mesh::triangle(std::size_t facet) const {
  require_index(facet, data_->facets.size(), "facet");
  return data_->triangle(facet);
}

double Mesh::area() const {
  const StrictFloats strict;
  DoubleDouble twice;
  for (std::size_t i = 0; i < data_->facets.size(); ++i) {
    const auto [a, b, c] = data_->triangle(i).points;
    twice = twice + DoubleDouble{safe_norm(cross(b - a, c - a))};
  }
  return twice.high / 2;
}

std::size_t Mesh::memory_bytes() const noexcept {
  return sizeof(MeshData) + data_->vertices.capacity() * sizeof(Vec3) +
         data_->facets.capacity() * sizeof(Facet) + data_->tree.nodes.capacity() * sizeof(BoxNode);
}

Mesh Mesh::moved(const Pose& pose, Threads threads) const {
  const StrictFloats strict;
  std::vector<Vec3> vertices = data_->vertices;
  for (Vec3& vertex : vertices) vertex = to_world(pose, vertex);
  return {std::move(vertices), data_->facets, {.threads = threads}};
}

}  // namespace abut
