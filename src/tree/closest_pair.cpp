#include "tree/closest_pair.hpp"

#include <algorithm>
#include <limits>

#include "primitive/projection.hpp"
#include "tree/tie_search.hpp"

namespace abut::detail {
namespace {

// An ordinary search offers fewer pairs than this. One that offers more has met ties, and starts
// again as `search_ties`. A pair that goes to the kernel counts for several.
constexpr int most_plain_offers = 4096;
constexpr int kernel_cost = 16;

// Offers pairs to `best`, and spares the kernel those that the way between its points rules out.
template <std::size_t N>
class PairJudge {
 public:
  PairJudge(const PlacedFacets<N>& a, const PlacedFacets<N>& b, ClosestPair& best)
      : meshes_{&a, &b}, best_(best), rounding_(a.placed.rounding + b.placed.rounding) {}

  // Gives what it cost.
  int offer(std::uint32_t i, std::uint32_t j) {
    if (is_aimed_ && plainly_loses(i, j)) return 1;
    const std::array corners = {meshes_[0]->corners(i), meshes_[1]->corners(j)};
    if (!best_.may_be_beaten(bounds_of(corners[0]), bounds_of(corners[1]), i, j)) return 1;
    const ClosestPoints found = closest_within(corners[0], corners[1], best_.reach);
    best_.offer(found.distance, i, j);
    if (best_.facet_a == i && best_.facet_b == j) aim(corners, found);
    return kernel_cost;
  }

 private:
  static constexpr std::uint32_t no_vertex = std::numeric_limits<std::uint32_t>::max();

  void aim(const std::array<Corners<N>, 2>& corners, const ClosestPoints& found) {
    is_aimed_ = found.distance > rounding_ + 0x1p-400 && found.point_a != found.point_b;
    if (!is_aimed_) return;
    const Vec3 way = normalized(found.point_b - found.point_a);
    toward_ = {transposed_times(meshes_[0]->placed.rotation, way),
               transposed_times(meshes_[1]->placed.rotation, -way)};
    room_ = dot(way, meshes_[1]->position - meshes_[0]->position) - found.distance - rounding_;

    const auto vertex_at = [&](std::size_t side, std::uint32_t facet, const Vec3& point) {
      const std::size_t k = std::ranges::find(corners[side], point) - corners[side].begin();
      return k < N ? meshes_[side]->facets[facet][k] : no_vertex;
    };
    tips_ = {vertex_at(0, best_.facet_a, found.point_a),
             vertex_at(1, best_.facet_b, found.point_b)};
    if (tips_[0] == no_vertex || tips_[1] == no_vertex ||
        project_on_point(exact_span(found.point_a, found.point_b, 1)).distance != found.distance)
      tips_ = {no_vertex, no_vertex};
  }

  // If the best pair is closest at two vertices, so is any pair with both whose other corners lie
  // clearly behind them. The kernel answers no less for it, and the tie rule decides.
  [[nodiscard]] bool plainly_loses(std::uint32_t i, std::uint32_t j) const {
    const auto [top_a, rest_a] = heights(0, i);
    const auto [top_b, rest_b] = heights(1, j);
    return top_a + top_b < room_ ||
           (rest_a < top_a - 2 * rounding_ && rest_b < top_b - 2 * rounding_ &&
            !best_.is_beaten_by(best_.reach, i, j));
  }

  // Of the facet's corners toward the other mesh: the greatest, and the greatest but the tip's.
  [[nodiscard]] std::pair<double, double> heights(std::size_t side, std::uint32_t facet) const {
    double top = -infinity;
    double rest = -infinity;
    for (const std::uint32_t vertex : std::span(meshes_[side]->facets[facet]).first(N)) {
      const double height = dot(toward_[side], meshes_[side]->vertices[vertex]);
      top = std::max(top, height);
      rest = std::max(rest, std::array{height, -infinity}[vertex == tips_[side] ? 1 : 0]);
    }
    return {top, rest};
  }

  std::array<const PlacedFacets<N>*, 2> meshes_;
  ClosestPair& best_;
  double rounding_;
  bool is_aimed_ = false;
  // The way, in each mesh's own frame. A pair whose heights add up to less than `room_` loses.
  std::array<Vec3, 2> toward_;
  double room_ = 0;
  std::array<std::uint32_t, 2> tips_ = {};
};

}  // namespace

template <std::size_t N>
void offer_pairs(const PlacedFacets<N>& a, const PlacedFacets<N>& b, bool ends_at_first,
                 ClosestPair& best, const PairSearch& search) {
  PairJudge<N> judge(a, b, best);
  std::int64_t offers = 0;
  const auto offer = [&](std::uint32_t i, std::uint32_t j) {
    offers += judge.offer(i, j);
    if (ends_at_first && best.is_found()) best.reach = -1;
  };
  SearchLimit limit = best;
  const auto offer_few = [&](std::uint32_t i, std::uint32_t j) {
    offer(i, j);
    limit = offers < most_plain_offers ? SearchLimit(best) : SearchLimit{-1};
  };
  search(limit, std::cref(offer_few));
  if (offers >= most_plain_offers && best.reach >= 0)
    search_ties(a.as_triangles(), b.as_triangles(), N == 2, best, std::cref(offer));
}

template void offer_pairs(const PlacedFacets<2>&, const PlacedFacets<2>&, bool, ClosestPair&,
                          const PairSearch&);
template void offer_pairs(const PlacedFacets<3>&, const PlacedFacets<3>&, bool, ClosestPair&,
                          const PairSearch&);

}  // namespace abut::detail
