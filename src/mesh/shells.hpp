#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh_data.hpp"

namespace abut::detail {

/// Facets joined by edges, equal coordinates being one vertex.
struct Shell {
  std::uint32_t first_facet;
  /// Every edge is used an even number of times, so the shell has an inside.
  bool closed = true;
  /// In cubes of the tree's unit, and negative if wound inward. Zero for an open or flat shell,
  /// and for one under 1e-100 of the mesh's size.
  double volume = 0;
  Bounds bounds = empty_bounds;
};

struct Shells {
  /// In the order of their first facets.
  std::vector<Shell> list;
  std::vector<std::uint32_t> facet_shell;
  /// Each edge is run as often one way as the other.
  bool wound_alike = true;
};

/// A facet that is a single point has no edge, and joins the first facet with that vertex.
Shells find_shells(const MeshData& mesh);

}  // namespace abut::detail
