#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/fixed_geometry.hpp"
#include "abut/mesh.hpp"

namespace abut::detail {
struct FixedMeshData;
}

namespace abut::fixed {

/// A set of triangles in Q32.32, such as a level, with the tree that makes queries on it fast.
///
/// It may be open, non-manifold or self-crossing. A facet without area counts as the segment or
/// point that it is. At a pose its vertices are turned and moved exactly. It is immutable: copies
/// share their data, and any number of threads may query it.
class ABUT_API Mesh {
 public:
  /// `inside` and `part_starts` are as in MeshOptions. Throws InvalidInput if there is no facet or
  /// an index is out of range.
  Mesh(std::vector<Vec3> vertices, std::vector<Facet> facets, Inside inside = Inside::inferred,
       std::vector<std::uint32_t> part_starts = {});

  /// The same facets, with each coordinate rounded once to the nearest raw value, ties to even.
  /// Throws InvalidInput if a facet uses a vertex that is out of range.
  explicit Mesh(const abut::Mesh& mesh);

  // Without move operations, no mesh is ever left empty.
  Mesh(const Mesh&) = default;
  Mesh& operator=(const Mesh&) = default;

  [[nodiscard]] std::span<const Vec3> vertices() const noexcept;
  [[nodiscard]] std::span<const Facet> facets() const noexcept;
  [[nodiscard]] Inside inside() const noexcept;
  [[nodiscard]] std::span<const std::uint32_t> part_starts() const noexcept;

  /// What the vertices, the facets and the tree occupy.
  [[nodiscard]] std::size_t memory_bytes() const noexcept;

 private:
  friend struct detail::FixedMeshData;
  std::shared_ptr<const detail::FixedMeshData> data_;
};

}  // namespace abut::fixed
