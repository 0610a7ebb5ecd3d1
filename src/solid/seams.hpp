#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh_data.hpp"

namespace abut::detail {

inline constexpr std::uint32_t no_facet = max_facets;

/// An edge of a facet that no other facet takes up.
struct BorderEdge {
  /// The first vertices with these coordinates, in the order that the facet runs them.
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t facet;
  /// Another facet with this edge.
  std::uint32_t neighbour = no_facet;
  /// Other border edges lie along all of it, as at a T-junction or a crack of rounding's width.
  bool is_sewn = false;
  /// Those lie exactly on its line.
  bool is_tight = true;
};

/// How facets are joined into shells.
struct Seams {
  /// Twice the first facet of each facet's shell, plus one if the two are wound unlike.
  std::vector<std::uint32_t> roots;
  std::vector<BorderEdge> border;
  /// For each facet, one that it shares an edge with and lies on. Empty if none does.
  std::vector<std::uint32_t> twins;
};

/// Pairs the facets at each edge, equal coordinates being one vertex. Where more than two meet,
/// those of one shell or part go together, and then those that are near in the mesh's order.
/// A facet that repeats a corner has no edges, and joins a facet with one of its vertices.
Seams find_seams(const MeshData& mesh);

}  // namespace abut::detail
