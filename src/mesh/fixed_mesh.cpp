#include "abut/fixed_mesh.hpp"

#include <algorithm>
#include <utility>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"
#include "mesh/fixed_mesh_data.hpp"
#include "number/word_hash.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/twin.hpp"

namespace abut::detail {
namespace {

std::vector<fixed::Vec3> rounded_vertices(const Mesh& mesh) {
  const StrictFloats strict;
  const std::span<const Vec3> given = mesh.vertices();
  for (const Facet& facet : mesh.facets()) {
    for (const std::uint32_t i : facet) {
      for (const double x : {given[i].x, given[i].y, given[i].z}) {
        if (x >= -0x1p31 && x < 0x1p31) continue;
        throw InvalidInput(indexed("vertices", i),
                           to_text(x) + " is outside the range of Q32.32, from -2^31 to 2^31");
      }
    }
  }
  std::vector<fixed::Vec3> vertices(given.size());
  std::ranges::transform(given, vertices.begin(),
                         [](const Vec3& vertex) { return from_twin(0x1p32 * vertex); });
  return vertices;
}

std::uint64_t hash_of_mesh(std::span<const fixed::Vec3> vertices, const Mesh& twin) {
  WordHash hash;
  hash.add(vertices.size());
  for (const auto& [x, y, z] : vertices) {
    for (const Fixed64 part : {x, y, z}) hash.add(part.raw);
  }
  hash.add(twin.facets().size());
  for (const Facet& facet : twin.facets()) {
    for (const std::uint32_t corner : facet) hash.add(corner);
  }
  hash.add(static_cast<std::uint64_t>(twin.inside()));
  for (const std::uint32_t start : twin.part_starts()) hash.add(start);
  return hash.value();
}

}  // namespace
}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

Mesh::Mesh(std::vector<Vec3> vertices, std::vector<Facet> facets, Inside inside,
           std::vector<std::uint32_t> part_starts) {
  const StrictFloats strict;
  std::vector<abut::Vec3> nearest(vertices.size());
  std::ranges::transform(vertices, nearest.begin(),
                         [](const Vec3& point) { return twin_of(point); });
  const abut::Mesh twin(std::move(nearest), std::move(facets),
                        {.inside = inside, .part_starts = std::move(part_starts)});
  const std::uint64_t hash = hash_of_mesh(vertices, twin);
  vertices.shrink_to_fit();
  data_ = std::make_shared<const FixedMeshData>(FixedMeshData{std::move(vertices), twin, hash});
}

Mesh::Mesh(const abut::Mesh& mesh)
    : Mesh(rounded_vertices(mesh), {mesh.facets().begin(), mesh.facets().end()}, mesh.inside(),
           {mesh.part_starts().begin(), mesh.part_starts().end()}) {}

std::span<const Vec3> Mesh::vertices() const noexcept { return data_->vertices; }
std::span<const Facet> Mesh::facets() const noexcept { return data_->twin.facets(); }
Inside Mesh::inside() const noexcept { return data_->twin.inside(); }
std::span<const std::uint32_t> Mesh::part_starts() const noexcept {
  return data_->twin.part_starts();
}

std::size_t Mesh::memory_bytes() const noexcept {
  return sizeof(FixedMeshData) + data_->vertices.capacity() * sizeof(Vec3) +
         data_->twin.memory_bytes();
}

}  // namespace abut::fixed
