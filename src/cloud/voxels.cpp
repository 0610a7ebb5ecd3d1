#include "abut/error.hpp"
#include "abut/point_cloud.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"
#include "runtime/cancel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

using Voxel = std::array<std::size_t, 3>;

void require_grid(const VoxelGrid& grid) {
  require_coordinate(grid.origin, "origin");
  require_coordinate(grid.spacing, "spacing");
  if (std::min({grid.spacing.x, grid.spacing.y, grid.spacing.z}) <= 0)
    throw InvalidInput("spacing", "must be positive");
  double cells = 1;
  for (const std::size_t count : grid.shape) cells *= static_cast<double>(count);
  if (cells != static_cast<double>(grid.occupied.size()))
    throw InvalidInput("occupied", "does not have one entry for each cell of the shape");
}

// An index that has gone below zero is large.
bool is_full(const VoxelGrid& grid, const Voxel& cell) {
  const auto [i, j, k] = cell;
  return i < grid.shape[0] && j < grid.shape[1] && k < grid.shape[2] &&
         grid.occupied[(i * grid.shape[1] + j) * grid.shape[2] + k] != 0;
}

Vec3 lowest_corner(const VoxelGrid& grid, const Voxel& cell) {
  const auto steps = [&](int axis) { return static_cast<double>(cell[axis]) - 0.5; };
  return grid.origin + stretched(grid.spacing, {steps(0), steps(1), steps(2)});
}

void add_exposed_faces(const VoxelGrid& grid, const Voxel& cell, std::vector<Triangle>& facets) {
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const bool is_upper = face % 2 == 1;
    Voxel neighbour = cell;
    neighbour[axis] = is_upper ? cell[axis] + 1 : cell[axis] - 1;
    if (is_full(grid, neighbour)) continue;
    const auto corner = [&](std::size_t u, std::size_t v) {
      Voxel at = is_upper ? neighbour : cell;
      at[(axis + (is_upper ? 1 : 2)) % 3] += u;
      at[(axis + (is_upper ? 2 : 1)) % 3] += v;
      return lowest_corner(grid, at);
    };
    facets.push_back({{corner(0, 0), corner(1, 0), corner(1, 1)}});
    facets.push_back({{corner(0, 0), corner(1, 1), corner(0, 1)}});
  }
}

}  // namespace

Mesh voxel_mesh(const VoxelGrid& grid, Threads threads) {
  const StrictFloats strict;
  require_grid(grid);
  std::vector<Triangle> facets;
  for (std::size_t index = 0; index < grid.occupied.size(); ++index) {
    cancellation_point(index);
    if (grid.occupied[index] == 0) continue;
    const std::size_t row = index / grid.shape[2];
    add_exposed_faces(grid, {row / grid.shape[1], row % grid.shape[1], index % grid.shape[2]},
                      facets);
  }
  if (facets.empty()) throw InvalidInput("occupied", "has no full cell");
  return Mesh(facets, {.threads = threads});
}

}  // namespace abut
