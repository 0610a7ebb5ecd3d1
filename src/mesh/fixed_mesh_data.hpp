#pragma once

#include <cstdint>
#include <vector>

#include "abut/fixed_mesh.hpp"
#include "abut/fixed_shape.hpp"

namespace abut::detail {

struct FixedMeshData {
  std::vector<fixed::Vec3> vertices;
  /// The same facets on the nearest doubles to the raw values. Its tree culls for this mesh, and
  /// its shells give the inside.
  Mesh twin;
  std::uint64_t hash = 0;

  static const FixedMeshData& of(const fixed::Mesh& mesh) { return *mesh.data_; }

  [[nodiscard]] fixed::Triangle triangle(std::size_t facet) const {
    const auto [a, b, c] = twin.facets()[facet];
    return {{vertices[a], vertices[b], vertices[c]}};
  }
};

}  // namespace abut::detail
