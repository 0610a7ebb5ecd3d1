#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "math/bounds.hpp"
#include "primitive/simplex_distance.hpp"
#include "runtime/parallel.hpp"
#include "tree/pair_search.hpp"

// The pair queries, written once for meshes (N = 3) and curves (N = 2).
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

/// The greatest distance that is less than `cutoff`. Negative if there is none, as for NaN.
inline double reach_below(double cutoff) { return cutoff > 0 ? std::nextafter(cutoff, 0.0) : -1; }

template <std::size_t N>
void offer_pair(const PlacedFacets<N>& a, std::uint32_t i, const PlacedFacets<N>& b,
                std::uint32_t j, ClosestPair& best) {
  const Corners<N> first = a.corners(i);
  const Corners<N> second = b.corners(j);
  if (!best.may_be_beaten(bounds_of(first), bounds_of(second), i, j)) return;
  best.offer(distance_within(first, second, best.reach), i, j);
}

template <std::size_t N>
ClosestPair closest_pair(const PlacedFacets<N>& a, const PlacedFacets<N>& b, double reach) {
  ClosestPair best = {{reach}};
  if (!may_reach(a.placed, b.placed, reach)) return best;
  const auto visit = [&](std::uint32_t i, std::uint32_t j) { offer_pair(a, i, b, j, best); };
  search_pairs(a.placed, b.placed, SearchOrder::best_first, best, std::cref(visit));
  return best;
}

template <std::size_t N>
bool any_pair_within(const PlacedFacets<N>& a, const PlacedFacets<N>& b, double reach) {
  if (!may_reach(a.placed, b.placed, reach)) return false;
  ClosestPair best = {{reach}};
  const auto visit = [&](std::uint32_t i, std::uint32_t j) {
    offer_pair(a, i, b, j, best);
    if (best.is_found()) best.reach = -1;
  };
  search_pairs(a.placed, b.placed, SearchOrder::depth_first, best, std::cref(visit));
  return best.is_found();
}

/// `closest_pair` by a loop over all pairs, which shares only the kernel with it.
template <std::size_t N>
ClosestPair closest_of_all_pairs(const PlacedFacets<N>& a, const PlacedFacets<N>& b,
                                 Threads threads) {
  std::vector<Bounds> boxes_b(b.facets.size());
  Bounds whole_b = empty_bounds;
  for (std::size_t j = 0; j < boxes_b.size(); ++j) {
    boxes_b[j] = bounds_of(b.corners(j));
    whole_b = merged(whole_b, boxes_b[j]);
  }

  // A sparse pass first gives the box test a distance to work with.
  ClosestPair start = {{infinity}};
  const auto stride = [](std::size_t count) { return static_cast<std::uint32_t>(count / 256 + 1); };
  for (std::uint32_t i = 0; i < a.facets.size(); i += stride(a.facets.size())) {
    for (std::uint32_t j = 0; j < b.facets.size(); j += stride(b.facets.size()))
      offer_pair(a, i, b, j, start);
  }

  std::vector<ClosestPair> rows(a.facets.size(), start);
  parallel_ranges(rows.size(), 64, threads, [&](std::size_t begin, std::size_t end) {
    ClosestPair best = start;
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
      const Bounds box_a = bounds_of(a.corners(i));
      if (!best.may_be_beaten(box_a, whole_b, i, 0)) continue;
      for (std::uint32_t j = 0; j < boxes_b.size(); ++j) {
        if (best.may_be_beaten(box_a, boxes_b[j], i, j)) offer_pair(a, i, b, j, best);
      }
      rows[i] = best;
    }
  });
  for (const ClosestPair& row : rows) start.offer(row.reach, row.facet_a, row.facet_b);
  return start;
}

}  // namespace abut::detail
