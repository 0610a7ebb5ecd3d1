#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "abut/mesh.hpp"

namespace abut::detail {

/// Positions for a mesh's vertices as the mesh would keep them: no negative zeros, and the origin
/// for a faulty one that no facet uses. Throws InvalidInput for `field` on any other fault.
std::vector<Vec3> checked_positions(const Mesh& mesh, std::vector<Vec3> positions,
                                    std::string_view field);

/// For each point, the first with the same bits.
std::vector<std::uint32_t> first_equal_points(std::span<const Vec3> points);

inline std::vector<Facet> renamed(std::vector<Facet> facets, std::span<const std::uint32_t> names) {
  for (Facet& facet : facets) facet = {names[facet[0]], names[facet[1]], names[facet[2]]};
  return facets;
}

}  // namespace abut::detail
