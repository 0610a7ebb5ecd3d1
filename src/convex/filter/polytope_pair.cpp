#include <cmath>

#include "convex/filter/certificate.hpp"
#include "convex/filter/polytope_distance.hpp"
#include "convex/filter/solvers.hpp"

namespace abut::detail::floating {
namespace {

/// A vertex that supports n, or else one that is at least as high as `enough`. That spares nearly
/// every walk, of which one through a cone's apex takes as long as a scan.
Index high_vertex(const Core& core, const Vec3& n, double enough) {
  const Index guess = far_vertex(core, n);
  const bool will_do = !core.neighbours || dot(n, core.vertices[guess]) >= enough;
  return will_do ? guess : walk_vertices(core, n, guess);
}

/// A direction, and a vertex of the base that supports it or shows that it is no better than the
/// best.
struct ArcEnd {
  Vec3 normal;
  Index vertex = 0;
};

/// Bounds the stack. Splits are about even, so only rounding could reach it.
constexpr int deepest_split = 100;

/// The least h along the arc of the mirrored edge through `anchor`. The ends have been offered.
void bisect_arc(const Core& base, const Vec3& anchor, const ArcEnd& from, const ArcEnd& to,
                BestDirection& search, int depth = 0) {
  if (from.vertex == to.vertex) return;
  const Vec3 p = base.vertices[from.vertex] + anchor;
  const Vec3 q = base.vertices[to.vertex] + anchor;
  const double bar = search.bar();
  if (std::max(dot(to.normal, p), dot(from.normal, q)) >= bar) return;
  const Vec3 tie = tie_between(from.normal, p, to.normal, q);
  const double low = std::min(dot(tie, p), dot(tie, q));
  const double square = squared_norm(tie);
  if (!(square > least_square) || depth == deepest_split) {
    search.doubt = std::min(search.doubt, std::min(dot(from.normal, p), dot(to.normal, p)));
    return;
  }
  if (low > 0 && low * low >= bar * bar * square) return;
  const double length = std::sqrt(square);
  const ArcEnd middle = {
      (1 / length) * tie,
      high_vertex(base, tie, (search.value + search.slack) * length - dot(tie, anchor))};
  search.offer(middle.normal, dot(middle.normal, base.vertices[middle.vertex] + anchor));
  if (search.is_outside() || middle.vertex == from.vertex || middle.vertex == to.vertex) return;
  bisect_arc(base, anchor, from, middle, search, depth + 1);
  if (!search.is_outside()) bisect_arc(base, anchor, middle, to, search, depth + 1);
}

/// The corner of `core` with the least h. `shift` is the sum's, in the frame of `core`, and `turn`
/// takes directions to the partner's.
template <class Turn>
Corner best_corner(const Core& core, const Vec3& shift, const Core& partner, const Turn& turn) {
  Least least;
  if (!partner.neighbours) {
    for (std::size_t i = 0; i < core.corners.size(); ++i) {
      const auto& [n, offset] = core.corners[i];
      least.take(i, offset + (dot(n, shift) + polytope_support(partner, turn(n))));
    }
    return {core.corners[least.place].normal, least.value};
  }
  // A coarse pass brings the least value down first.
  for (const std::size_t stride : {256, 1}) {
    for (std::size_t i = 0; i < core.corners.size(); i += stride) {
      const auto& [n, offset] = core.corners[i];
      const Vec3 m = turn(n);
      const double own = offset + dot(n, shift);
      least.take(i, own + dot(m, partner.vertices[high_vertex(partner, m, least.value - own)]));
    }
  }
  return {core.corners[least.place].normal, least.value};
}

/// Visits every face normal of M. It stops as soon as the cores are seen not to overlap.
[[gnu::flatten]] void search_faces(const Pair& pair, BestDirection& search) {
  const Core& base = pair.base;
  const Core& other = pair.other;
  const Corner of_base =
      best_corner(base, pair.shift, other, [&](const Vec3& n) { return pair.other_vector(n); });
  search.offer(of_base.normal, of_base.offset);
  if (search.is_outside()) return;
  if (other.is_point()) return search.complete();

  const Vec3 shift = pair.other_vector(pair.shift);
  const Corner of_other =
      best_corner(other, shift, base, [&](const Vec3& n) { return pair.mirror_vector(n); });
  search.offer(pair.mirror_vector(of_other.normal), of_other.offset);
  if (search.is_outside()) return;

  const Vec3 probe = pair.other_vector(base.vertices[walked_vertex(base, search.normal)]) + shift;
  const auto end_at = [&](Index corner) {
    const auto& [own, offset] = other.corners[corner];
    const Vec3 normal = pair.mirror_vector(own);
    return ArcEnd{normal, high_vertex(base, normal, search.value - offset - dot(own, shift))};
  };
  const auto open = [&](std::size_t i) {
    return !clears(other, other.arcs[i], probe, search.bar());
  };
  const auto visit = [&](std::size_t i) {
    const GaussArc& arc = other.arcs[i];
    bisect_arc(base, pair.mirror_point(other.vertices[arc.vertices[0]]), end_at(arc.corners[0]),
               end_at(arc.corners[1]), search);
    return !search.is_outside();
  };
  if (visit_where(other.arcs.size(), open, visit)) search.complete();
}

/// Few faces: they decide an overlap outright, and otherwise give a good start.
bool solve_small(const Pair& pair, CoreContact& contact) {
  BestDirection search(pair);
  search_faces(pair, search);
  if (!search.is_outside()) return certify(pair, search, contact);
  const SumSimplex simplex = approach_origin(pair, search.normal, search);
  return certify_with(pair, search, simplex.witnesses(pair), contact) ||
         certify(pair, search, contact);
}

/// Many faces: few are visited, unless the expansion fails.
bool solve_large(const Pair& pair, CoreContact& contact) {
  BestDirection search(pair);
  const SumSimplex simplex = approach_origin(pair, -pair.centre(), search);
  Witnesses points = simplex.witnesses(pair);
  const bool found = simplex.nearest.mask == 0xf ? expand_polytope(pair, simplex, search, points)
                                                 : search.is_outside();
  if (found && (certify_with(pair, search, points, contact) || certify(pair, search, contact))) {
    return true;
  }
  return solve_small(pair, contact);
}

}  // namespace

bool solve_polytopes(const Pair& pair, CoreContact& contact) {
  if (pair.base.is_box && pair.other.is_box && solve_boxes(pair, contact)) return true;
  return pair.base.neighbours ? solve_large(pair, contact) : solve_small(pair, contact);
}

}  // namespace abut::detail::floating
