#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "math/checks.hpp"
#include "runtime/parallel.hpp"
#include "tree/placed_facets.hpp"

// The pair queries, written once for meshes (N = 3) and curves (N = 2).
namespace abut::detail {

/// The greatest distance that is less than `cutoff`. Negative if there is none.
inline double reach_below(double cutoff, std::string_view field) {
  require_number(cutoff, field);
  return cutoff > 0 ? std::nextafter(cutoff, 0.0) : -1;
}

template <std::size_t N>
void offer_pair(const PlacedFacets<N>& a, std::uint32_t i, const PlacedFacets<N>& b,
                std::uint32_t j, ClosestPair& best) {
  const Corners<N> first = a.corners(i);
  const Corners<N> second = b.corners(j);
  if (!best.may_be_beaten(bounds_of(first), bounds_of(second), i, j)) return;
  best.offer(distance_within(first, second, best.reach), i, j);
}

/// Visits the pairs within a limit, which the visits narrow.
using PairSearch = std::function<void(SearchLimit& limit, const PairVisitor& visit)>;

/// Offers every pair that might beat `best`, or ends at the first that does. `search` finds them
/// unless there are too many.
template <std::size_t N>
void offer_pairs(const PlacedFacets<N>& a, const PlacedFacets<N>& b, bool ends_at_first,
                 ClosestPair& best, const PairSearch& search);

template <std::size_t N>
void offer_pairs(const PlacedFacets<N>& a, const PlacedFacets<N>& b, SearchOrder order,
                 ClosestPair& best) {
  const auto search = [&](const SearchLimit& limit, const PairVisitor& visit) {
    search_pairs(a.placed, b.placed, order, limit, visit);
  };
  offer_pairs(a, b, order == SearchOrder::depth_first, best, std::cref(search));
}

template <std::size_t N>
ClosestPair closest_pair(const PlacedFacets<N>& a, const PlacedFacets<N>& b, double reach) {
  ClosestPair best = {{reach}};
  if (may_reach(a.placed, b.placed, reach)) offer_pairs(a, b, SearchOrder::best_first, best);
  return best;
}

template <std::size_t N>
bool any_pair_within(const PlacedFacets<N>& a, const PlacedFacets<N>& b, double reach) {
  ClosestPair best = {{reach}};
  if (may_reach(a.placed, b.placed, reach)) offer_pairs(a, b, SearchOrder::depth_first, best);
  return best.is_found();
}

/// `closest_pair` by a loop over all pairs, which shares only the kernel with it.
template <std::size_t N>
ClosestPair closest_of_all_pairs(const PlacedFacets<N>& a, const PlacedFacets<N>& b,
                                 Threads threads,
                                 const std::function<void(std::size_t)>& progress = {}) {
  std::vector<Bounds> boxes_b(b.facets.size());
  constexpr std::uint32_t run = 32;
  std::vector<Bounds> runs_b((boxes_b.size() + run - 1) / run, empty_bounds);
  Bounds whole_b = empty_bounds;
  for (std::size_t j = 0; j < boxes_b.size(); ++j) {
    boxes_b[j] = bounds_of(b.corners(j));
    runs_b[j / run] = merged(runs_b[j / run], boxes_b[j]);
    whole_b = merged(whole_b, boxes_b[j]);
  }

  // A sparse pass first gives the box test a distance to work with.
  ClosestPair start = {{infinity}};
  const auto stride = [](std::size_t count) { return static_cast<std::uint32_t>(count / 256 + 4); };
  for (std::uint32_t i = 0; i < a.facets.size(); i += stride(a.facets.size())) {
    for (std::uint32_t j = 0; j < b.facets.size(); j += stride(b.facets.size()))
      offer_pair(a, i, b, j, start);
  }

  constexpr std::size_t rows_between_reports = 4096;
  for (std::size_t done = 0; done < a.facets.size();) {
    std::vector<ClosestPair> rows(std::min(rows_between_reports, a.facets.size() - done), start);
    parallel_ranges(rows.size(), 16, threads, [&](std::size_t begin, std::size_t end) {
      ClosestPair best = start;
      for (auto i = static_cast<std::uint32_t>(done + begin); i < done + end; ++i) {
        const Bounds box_a = bounds_of(a.corners(i));
        if (!best.may_be_beaten(box_a, whole_b, i, 0)) continue;
        for (std::uint32_t j = 0; j < boxes_b.size(); ++j) {
          if (j % run == 0 && !best.may_be_beaten(box_a, runs_b[j / run], i, j)) {
            j += run - 1;
          } else if (best.may_be_beaten(box_a, boxes_b[j], i, j)) {
            offer_pair(a, i, b, j, best);
          }
        }
        rows[i - done] = best;
      }
    });
    for (const ClosestPair& row : rows) start.offer(row.reach, row.facet_a, row.facet_b);
    done += rows.size();
    if (progress) progress(done);
  }
  return start;
}

}  // namespace abut::detail
