#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "number/double_double.hpp"
#include "tree/placed_facets.hpp"

namespace abut::detail {

/// Bounds that are good to the last bit, from the heights of placed vertices along one direction
/// from `a` to `b`: see docs/mesh-method.md. It keeps what it has measured while the direction
/// stays.
class HeightBound {
 public:
  /// It refers to both. `scale` is a power of two that takes all coordinates below 2.
  HeightBound(const PlacedFacets<3>& a, const PlacedFacets<3>& b, double scale);

  /// Any direction is safe. Zero gives no bounds.
  void aim(const Vec3& direction);

  /// Of length 1, or zero.
  [[nodiscard]] const Vec3& direction() const { return unit_; }

  /// Allows it to measure this many more facets of groups.
  void fund(std::int64_t facets) { credit_ += facets; }

  /// For all pairs of facets in two boxes. Zero if it runs out of funds.
  [[nodiscard]] double between(const BoxIndices& boxes);

 private:
  // Of some vertices, in scaled coordinates.
  struct Extent {
    // How far they reach toward the other mesh.
    DoubleDouble height = {-infinity};
    // Across the direction, in x and y.
    Bounds outline = empty_bounds;

    void add(const Extent& other);
  };

  struct Measured {
    std::uint64_t aim = 0;
    Extent extent;
  };

  [[nodiscard]] Extent facet_extent(std::size_t side, std::uint32_t facet) const;
  std::optional<Extent> box_extent(std::size_t side, std::uint32_t box);

  std::array<const PlacedFacets<3>*, 2> meshes_;
  double scale_;
  // Only scaled by a power of two, so that a plane's exact normal stays exact.
  Vec3 up_;
  DoubleDouble squared_up_;
  Vec3 unit_;
  std::array<Vec3, 2> across_;
  std::uint64_t aim_count_ = 0;
  std::int64_t credit_ = 0;
  // By node.
  std::array<std::unordered_map<std::uint32_t, Measured>, 2> measured_;
};

}  // namespace abut::detail
