#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "math/bounds.hpp"
#include "primitive/simplex_distance.hpp"
#include "tree/pair_search.hpp"

namespace abut::detail {

/// Facets of N corners each, where a pose puts them.
template <std::size_t N>
struct PlacedFacets {
  std::span<const Vec3> vertices;
  std::span<const Facet> facets;
  Vec3 position;
  PlacedTree placed;

  PlacedFacets(std::span<const Vec3> points, std::span<const Facet> indices, const BoxTree& tree,
               const Matrix3& rotation, const Vec3& shift)
      : vertices(points), facets(indices), position(shift), placed(tree, rotation, shift) {}

  /// Rounded as `to_world` rounds them.
  [[nodiscard]] Corners<N> corners(std::size_t facet) const {
    Corners<N> moved;
    for (std::size_t i = 0; i < N; ++i)
      moved[i] = placed.rotation * vertices[facets[facet][i]] + position;
    return moved;
  }

  [[nodiscard]] PlacedFacets<3> as_triangles() const {
    return {vertices, facets, placed.tree, placed.rotation, position};
  }
};

/// The closest pair so far, or before any, the reach. Ties go to the smaller (facet_a, facet_b).
struct ClosestPair : SearchLimit {
  [[nodiscard]] bool is_found() const { return facet_a != max_facets; }

  [[nodiscard]] bool is_beaten_by(double distance, std::uint32_t a, std::uint32_t b) const {
    return std::tie(distance, a, b) < std::tie(reach, facet_a, facet_b);
  }

  /// The kernel never answers less than the boxes' gap along an axis, nor much less than their
  /// distance, so this test changes no result.
  [[nodiscard]] bool may_be_beaten(const Bounds& box_a, const Bounds& box_b, std::uint32_t a,
                                   std::uint32_t b) const {
    const Vec3 gap = gaps(box_a, box_b);
    return squared_norm(gap) <= reach * reach * (1 + 0x1p-40) + 0x1p-1020 &&
           is_beaten_by(max_abs(gap), a, b);
  }

  void offer(double distance, std::uint32_t a, std::uint32_t b) {
    if (is_beaten_by(distance, a, b)) *this = {{distance, a, b}};
  }
};

}  // namespace abut::detail
