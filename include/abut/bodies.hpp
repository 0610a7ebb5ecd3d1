#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/mesh.hpp"
#include "abut/mesh_distance.hpp"
#include "abut/pose.hpp"
#include "abut/threads.hpp"

namespace abut {

/// The separate parts of one mesh, counted from 0 in the order of their first facets.
struct Bodies {
  std::size_t count = 0;
  /// Each facet's body.
  std::vector<std::uint32_t> facet_body;
};

/// Groups facets into shells, and shells into bodies: each shell with its cavities, its repeated
/// facets and its loose faces. A buried part, a copy, and an island in a cavity are bodies of their
/// own. docs/solids.md gives the rules.
[[nodiscard]] ABUT_API Bodies find_bodies(const Mesh& mesh, Threads threads = {});

/// One mesh for each body of `find_bodies`, its facets in their order in `mesh`.
[[nodiscard]] ABUT_API std::vector<Mesh> split_bodies(const Mesh& mesh, Threads threads = {});

struct ClosePair {
  /// The two bodies, `a` < `b`.
  std::size_t a = 0;
  std::size_t b = 0;
  MeshDistance closest;

  friend bool operator==(const ClosePair&, const ClosePair&) = default;
};

/// The pairs of a mesh's bodies whose surfaces are closer than `cutoff`, ordered by (a, b).
/// Facets are counted in `mesh`.
[[nodiscard]] ABUT_API std::vector<ClosePair> close_pairs(const Mesh& mesh, double cutoff,
                                                          Threads threads = {});

/// The pairs of meshes whose surfaces are closer than `cutoff`, ordered by (a, b).
[[nodiscard]] ABUT_API std::vector<ClosePair> close_pairs(std::span<const Mesh> meshes,
                                                          double cutoff, Threads threads = {});

/// The same with a pose for each mesh. Throws InvalidInput if the lists differ in length.
[[nodiscard]] ABUT_API std::vector<ClosePair> close_pairs(std::span<const Mesh> meshes,
                                                          std::span<const Pose> poses,
                                                          double cutoff, Threads threads = {});

}  // namespace abut
