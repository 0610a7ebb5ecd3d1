#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/threads.hpp"

// Fields on grids, written into the caller's arrays. Each node gets the bits that the queries of
// abut/probes.hpp give for its point, so a block of a grid has the bits of the whole.
//
// These throw InvalidInput, before they write, for a spacing or band that is not positive, an axis
// that does not ascend, a node beyond `max_coordinate`, or an array of the wrong length.
namespace abut {

class Scene;

enum class GridOrder : std::uint8_t {
  /// Node (i, j, k) is at index (i * shape[1] + j) * shape[2] + k, as in C and NumPy.
  c,
  /// It is at (k * shape[1] + j) * shape[0] + i, as in Fortran and VTK.
  fortran,
};

/// Nodes along the world's axes. Node (i, j, k) has x = origin.x + (first[0] + i) * spacing.x, the
/// product being rounded before the sum, and likewise y and z.
struct Grid {
  Vec3 origin;
  Vec3 spacing = {1, 1, 1};
  /// How many nodes there are along each axis.
  std::array<std::size_t, 3> shape = {};
  /// Where this block begins in a larger grid with the same origin. Negative for ghost nodes.
  std::array<std::int64_t, 3> first = {};
  /// A stretched axis gives the coordinate of each of its `shape` nodes, and its origin, spacing
  /// and first are not read. The others are empty. The coordinates are borrowed.
  std::array<std::span<const double>, 3> axes;
  GridOrder order = GridOrder::c;
};

/// The most nodes in a grid.
inline constexpr std::uint64_t max_grid_nodes = std::uint64_t{1} << 40;

/// The length of a grid's arrays. Throws InvalidInput beyond `max_grid_nodes`.
[[nodiscard]] ABUT_API std::size_t node_count(const Grid& grid);

/// In place of a body's number.
inline constexpr std::int32_t no_body = -1;

/// The `signed_distance` of `closest_surface_point` at each node, clipped to ±`band`. The narrower
/// the band, the faster; it may be infinite.
ABUT_API void signed_distance_grid(BodyRef body, const Pose& pose, const Grid& grid, double band,
                                   std::span<double> values, Threads threads = {});

/// 1 where `locate` says `inside`, and otherwise 0: also on the surface.
ABUT_API void inside_grid(BodyRef body, const Pose& pose, const Grid& grid,
                          std::span<std::uint8_t> mask, Threads threads = {});

/// The least of the bodies' values, and of their images' in a periodic scene. Unless it is empty,
/// `ids` gets the first body with that value, or `no_body` where all are beyond the band.
ABUT_API void signed_distance_grid(const Scene& scene, const Grid& grid, double band,
                                   std::span<double> values, std::span<std::int32_t> ids = {},
                                   Threads threads = {});

/// 1 inside any body. Unless it is empty, `ids` gets the first such body, or `no_body`.
ABUT_API void inside_grid(const Scene& scene, const Grid& grid, std::span<std::uint8_t> mask,
                          std::span<std::int32_t> ids = {}, Threads threads = {});

}  // namespace abut
