#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "number/double_double.hpp"
#include "tree/placed_facets.hpp"

namespace abut::detail {

/// Bounds that are good to the last bit for all pairs of facets of two leaves that lie face to
/// face, in plain doubles once each leaf has been seen along the faces' normal: see
/// docs/mesh-method.md.
class FlatLeaves {
 public:
  /// It refers to both. `scale` is a power of two that takes all coordinates below 2.
  FlatLeaves(const PlacedFacets<3>& a, const PlacedFacets<3>& b, double scale)
      : meshes_{&a, &b}, scale_(scale) {}

  /// Calls `visit` with the boxes of each pair of facets that may beat `best`. Each of `leaves`
  /// holds facets alone. `up` has length 1, and any is safe.
  void visit_pairs(const BoxIndices& leaves, const Vec3& up, const ClosestPair& best,
                   const std::function<void(const BoxIndices&)>& visit);

 private:
  // In x and y across `up`, and in z along it from the leaf's level.
  struct SeenFacet {
    Corners<3> corners;
    // Of each corner's edge to the next: unit and outward.
    std::array<Vec3, 3> normals;
    // The tilt along which its corners are equally high.
    Vec3 tilt;
    Bounds outline;
    std::uint32_t index;
  };

  struct SeenLeaf {
    Vec3 up;
    BoxRange boxes = {};
    DoubleDouble level;
    // No z is further from zero.
    double relief = 0;
    Slots<SeenFacet> facets;
  };

  const SeenLeaf& see(std::size_t side, std::uint32_t leaf, const Vec3& up);
  static Vec3 way_out(const SeenFacet& from, const SeenFacet& to);
  static double surplus(const SeenFacet& a, const SeenFacet& b, double reach);

  std::array<const PlacedFacets<3>*, 2> meshes_;
  double scale_;
  // The leaves that were seen last, by their node modulo the size.
  std::array<std::vector<SeenLeaf>, 2> seen_;
};

}  // namespace abut::detail
