#include <algorithm>
#include <array>
#include <cmath>

#include "convex/filter/cell_search.hpp"
#include "convex/filter/certificate.hpp"
#include "convex/filter/round_features.hpp"
#include "convex/filter/solvers.hpp"

namespace abut::detail::floating {
namespace {

/// Each step takes in one vertex. Ties can cycle, and then the full search takes over.
constexpr int most_descent_steps = 40;

/// With fewer arcs than this, a visit to each is quicker than a CellSearch.
constexpr std::size_t least_arcs_for_cells = 10'000;

/// The base is a polytope, and the mirrored core round.
class PolytopeRound {
 public:
  explicit PolytopeRound(const Pair& pair)
      : pair_(pair), polytope_(pair.base), round_(pair.mirror_round()), search_(pair) {}

  bool solve(CoreContact& contact) {
    if (polytope_.neighbours) {
      descend(-pair_.centre());
      if (search_.is_outside() && certify_quickly(pair_, search_, contact)) return true;
      if (polytope_.arcs.size() >= least_arcs_for_cells && solve_by_cells(contact)) return true;
    }
    search_all(true);
    if (!search_.is_outside()) return certify(pair_, search_, contact);
    // Resting contact needs no descent, which could not tell one side of it from the other.
    if (search_.value >= -2 * search_.slack && certify_quickly(pair_, search_, contact))
      return true;
    descend(search_.normal);
    if (certify_quickly(pair_, search_, contact)) return true;
    search_all(false);
    return certify(pair_, search_, contact);
  }

 private:
  /// One to three of the polytope's vertices, and the best direction for their hull alone.
  struct Active {
    std::array<Index, 3> vertices{};
    int count = 0;
    Vec3 normal;
    double value = infinity;
  };

  void offer(const Vec3& n) {
    search_.offer(n, polytope_support(polytope_, n) + support_value(round_, n));
  }

  void search_flats() {
    offer_flats(
        round_, [&](const Vec3& n) { return polytope_support(polytope_, n); }, search_);
  }

  void search_corners() {
    Least least;
    for (std::size_t i = 0; i < polytope_.corners.size(); ++i) {
      const Corner& corner = polytope_.corners[i];
      least.take(i, corner.offset + support_value(round_, corner.normal));
    }
    search_.offer(polytope_.corners[least.place].normal, least.value);
  }

  /// Whether the round's farthest points at an arc's two ends show that h >= bar all along it.
  [[nodiscard]] bool ends_clear(const GaussArc& arc, double bar) const {
    const Vec3& anchor = polytope_.vertices[arc.vertices[0]];
    const Vec3& from = polytope_.corners[arc.corners[0]].normal;
    const Vec3& to = polytope_.corners[arc.corners[1]].normal;
    const Vec3 p = anchor + support_point(round_, from);
    const Vec3 q = anchor + support_point(round_, to);
    const Vec3 tie = tie_between(from, p, to, q);
    const double low = std::min(dot(tie, p), dot(tie, q));
    const double ends = std::min(dot(from, p), dot(to, q));
    return std::min(low * std::abs(low) - bar * bar * squared_norm(tie), ends - bar) > 0;
  }

  void search_arc(const GaussArc& arc) {
    const Vec3& from = polytope_.corners[arc.corners[0]].normal;
    const Vec3& to = polytope_.corners[arc.corners[1]].normal;
    const LineCandidates candidates(round_, polytope_.vertices[arc.vertices[0]], arc.direction,
                                    search_.value, from, to);
    for (const auto& [n, value] : candidates) {
      if (!(value < search_.value)) continue;
      if (!polytope_.neighbours) {
        offer(n);
      } else if (dot(cross(from, n), cross(n, to)) >= 0 && dot(n, from + to) > 0) {
        // A walk for each arc could take as long as all the arcs do.
        search_.offer(n, value);
      }
    }
  }

  /// A vertex against the round's side. Of a large hull, only if it may support that direction.
  void search_vertex(std::size_t vertex) {
    const Vec3 radial = profile(round_, polytope_.vertices[vertex]).radial;
    const Vec3 n = side_normal(round_, spoke_of(round_, radial, norm(radial)));
    if (!polytope_.neighbours) return offer(n);
    const double height = dot(n, polytope_.vertices[vertex]);
    const double level = height + search_.slack;
    const auto is_higher = [&](Index i) { return dot(n, polytope_.vertices[i]) > level; };
    if (level - dot(n, polytope_.centre) < polytope_.inner_radius) return;
    const double value = height + support_value(round_, n);
    if (value < search_.value && std::ranges::none_of((*polytope_.neighbours)[vertex], is_higher))
      search_.offer(n, value);
  }

  void search_vertices() {
    const auto beside = [&](std::size_t i) {
      const auto [radial, height] = profile(round_, polytope_.vertices[i]);
      if (round_.has_apex) return true;
      // The vertex must be level with the side, and no deeper than the best depth so far.
      const double least = round_.radius - search_.value - search_.slack;
      return std::min(round_.half_height + search_.slack - std::abs(height),
                      squared_norm(radial) - least * std::abs(least)) >= 0;
    };
    visit_where(polytope_.vertices.size(), beside, [&](std::size_t i) {
      search_vertex(i);
      return true;
    });
  }

  /// The polytope is no easier to leave than the ball that it holds, so h is nowhere below this.
  /// Small polytopes are searched faster than it is computed.
  [[nodiscard]] double inscribed_ball_bound() const {
    if (!polytope_.neighbours) return -infinity;
    const Vec3 n = best_for_point(round_, polytope_.centre);
    return polytope_.inner_radius + dot(n, polytope_.centre) + support_value(round_, n);
  }

  /// Visits every direction that can be a local minimum in overlap. `hasty` stops it as soon as
  /// the cores are seen not to overlap.
  [[gnu::flatten]] void search_all(bool hasty) {
    search_flats();
    search_corners();
    if (hasty && search_.is_outside()) return;
    if (inscribed_ball_bound() >= search_.bar()) return search_.complete();
    const Vec3 probe = support_point(round_, search_.normal);
    const auto bar = [&] { return std::max(search_.bar(), 0.0); };
    const auto open = [&](std::size_t i) {
      return !clears(polytope_, polytope_.arcs[i], probe, bar());
    };
    const auto visit = [&](std::size_t i) {
      if (!ends_clear(polytope_.arcs[i], bar())) search_arc(polytope_.arcs[i]);
      return !(hasty && search_.is_outside());
    };
    if (!visit_where(polytope_.arcs.size(), open, visit)) return;
    search_vertices();
    search_.complete();
  }

  /// As `search_all`, but among the features that a CellSearch leaves. If it fails, the search is
  /// as it was.
  [[gnu::noinline]] bool solve_by_cells(CoreContact& contact) {
    const BestDirection before = search_;
    search_flats();
    CellSearch cells(pair_, round_, search_);
    while (cells.next()) {
      for (const GaussArc* arc : cells.arcs()) {
        for (const Index corner : arc->corners) {
          const auto& [n, offset] = polytope_.corners[corner];
          search_.offer(n, offset + support_value(round_, n));
        }
        if (!ends_clear(*arc, std::max(search_.bar(), 0.0))) search_arc(*arc);
      }
      for (const Index vertex : cells.vertices()) search_vertex(vertex);
    }
    if (cells.is_complete() && !search_.is_outside()) {
      search_.complete();
      if (certify(pair_, search_, contact)) return true;
    }
    search_ = before;
    return false;
  }

  /// The best direction for the old vertices and one more, which that direction must use.
  [[nodiscard]] Active take_in(const Active& old, Index added) const {
    const Vec3& tip = polytope_.vertices[added];
    const auto edge = [&](int i) { return polytope_.vertices[old.vertices[i]] - tip; };
    const auto excess = [&](const Vec3& n) {
      double most = 0;
      for (int i = 0; i < old.count; ++i) most = std::max(most, dot(n, edge(i)));
      return most;
    };
    const Vec3 alone = best_for_point(round_, tip);
    const double overshoot = excess(alone);
    Active best = {{added}, 1, alone, dot(alone, tip) + support_value(round_, alone) + overshoot};
    if (overshoot == 0) return best;
    for (int i = 0; i < old.count; ++i) {
      if (!(dot(alone, edge(i)) > 0)) continue;
      for (const Candidate& line : LineCandidates(round_, tip, unit_or_up(edge(i)), best.value)) {
        const double value = line.value + excess(line.normal);
        if (value < best.value) best = {{added, old.vertices[i]}, 2, line.normal, value};
      }
    }
    for (int i = 0; i < old.count; ++i) {
      for (int j = 0; j < i; ++j) {
        const Vec3 across_both = unit_or_up(cross(edge(i), edge(j)));
        for (const Vec3& n : {across_both, -across_both}) {
          const double value = dot(n, tip) + support_value(round_, n) + excess(n);
          if (value < best.value) best = {{added, old.vertices[i], old.vertices[j]}, 3, n, value};
        }
      }
    }
    return best;
  }

  /// The Gilbert-Johnson-Keerthi iteration on the polytope alone: the round core is solved whole
  /// at each step, so it ends after a few, however curved the contact.
  [[gnu::flatten]] void descend(const Vec3& start) {
    Active active;
    Index added = walked_vertex(polytope_, start);
    for (int step = 0; step < most_descent_steps; ++step) {
      active = take_in(active, added);
      if (active.value > search_.slack) return;
      const double height = dot(active.normal, polytope_.vertices[added]);
      added = walked_vertex(polytope_, active.normal);
      if (dot(active.normal, polytope_.vertices[added]) <= height + search_.slack) break;
    }
    offer(active.normal);
  }

  const Pair& pair_;
  const Core& polytope_;
  Round round_;
  BestDirection search_;
};

}  // namespace

bool solve_polytope_round(const Pair& pair, CoreContact& contact) {
  return PolytopeRound(pair).solve(contact);
}

}  // namespace abut::detail::floating
