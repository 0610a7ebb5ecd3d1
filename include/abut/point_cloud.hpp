#pragma once

// What a sensor gives: point clouds and voxel grids. See docs/point-clouds.md.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/threads.hpp"

namespace abut {

namespace detail {
struct CloudData;
}

/// A ball of one radius about each of some points, with the tree that makes queries on them fast.
/// It is immutable: copies share their data, and any number of threads may query it.
/// It is a body, whose facets are numbered as its points. A pose moves each as `to_world` does.
class ABUT_API PointCloud {
 public:
  /// A point with a NaN or an infinity, a camera's mark for no return, keeps its number and has no
  /// ball. Throws InvalidInput if the radius is negative, or a number is beyond `max_coordinate`.
  explicit PointCloud(std::vector<Vec3> points, double radius = 0);

  // Without move operations, no cloud is ever left without data.
  PointCloud(const PointCloud&) = default;
  PointCloud& operator=(const PointCloud&) = default;

  [[nodiscard]] std::span<const Vec3> points() const noexcept;
  [[nodiscard]] double radius() const noexcept;
  /// Of the balls, or about the origin if there is none.
  [[nodiscard]] Bounds bounds() const;

 private:
  friend struct detail::CloudData;
  std::shared_ptr<const detail::CloudData> data_;
};

/// Cell (i, j, k) is the box of size `spacing` whose centre is origin + (i, j, k) * spacing.
struct VoxelGrid {
  std::array<std::size_t, 3> shape{};
  /// Not zero for a cell that is full. Cell (i, j, k) is at (i * shape[1] + j) * shape[2] + k.
  std::span<const std::uint8_t> occupied;
  Vec3 origin;
  Vec3 spacing = {1, 1, 1};
};

/// The closed surface of the full cells, so that a grid is a body for every query. Throws
/// InvalidInput if no cell is full, the sizes disagree, or a spacing is not positive.
[[nodiscard]] ABUT_API Mesh voxel_mesh(const VoxelGrid& grid, Threads threads = {});

}  // namespace abut
