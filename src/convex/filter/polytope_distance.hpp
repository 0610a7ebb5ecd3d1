#pragma once

#include <array>

#include "convex/filter/pair.hpp"
#include "convex/simplex_solver.hpp"

namespace abut::detail::floating {

/// A vertex of M, for two polytopes.
struct SumVertex {
  Vec3 point;
  Index on_base = 0;
  Index on_other = 0;
};

inline SumVertex sum_vertex(const Pair& pair, Index i, Index j) {
  return {pair.base.vertices[i] + pair.mirror_point(pair.other.vertices[j]), i, j};
}

/// A vertex that `gains` accepts, or else the farthest along `n`. A guess is tried first.
template <class Gains>
bool find_gain(const Pair& pair, const Vec3& n, const Gains& gains, SumVertex& found) {
  const Vec3 m = pair.other_vector(n);
  Index i = far_vertex(pair.base, n);
  Index j = far_vertex(pair.other, m);
  found = sum_vertex(pair, i, j);
  if (gains(found.point)) return true;
  if (!pair.base.neighbours && !pair.other.neighbours) return false;
  if (pair.base.neighbours) i = walk_vertices(pair.base, n, i);
  if (pair.other.neighbours) j = walk_vertices(pair.other, m, j);
  found = sum_vertex(pair, i, j);
  return gains(found.point);
}

/// Up to four vertices of M, and their point nearest to the origin.
struct SumSimplex {
  /// Every slot holds `vertex`.
  explicit SumSimplex(const SumVertex& vertex)
      : points{vertex.point, vertex.point, vertex.point, vertex.point},
        on_base{vertex.on_base, vertex.on_base, vertex.on_base, vertex.on_base},
        on_other{vertex.on_other, vertex.on_other, vertex.on_other, vertex.on_other},
        nearest{vertex.point, {1, 0, 0, 0}, 1} {}

  void put(int slot, const SumVertex& vertex) {
    points[slot] = vertex.point;
    on_base[slot] = vertex.on_base;
    on_other[slot] = vertex.on_other;
  }

  SimplexSlots points;
  std::array<Index, 4> on_base;
  std::array<Index, 4> on_other;
  SimplexNearest nearest;

  [[nodiscard]] Witnesses witnesses(const Pair& pair) const;
};

/// Steps toward the origin from the vertex that supports `start`, until the simplex holds the
/// nearest point of M or encloses the origin. If it does not enclose it, `search` is offered the
/// last direction.
SumSimplex approach_origin(const Pair& pair, const Vec3& start, BestDirection& search);

/// Grows a tetrahedron that encloses the origin into a surface whose nearest face lies on M's
/// boundary. On success `search` has that face's normal and a floor, and `points` its witnesses.
/// It fails if a face is too thin to orient with certainty, or there are too many.
bool expand_polytope(const Pair& pair, const SumSimplex& start, BestDirection& search,
                     Witnesses& points);

}  // namespace abut::detail::floating
