#include "convex/filter/polytope_distance.hpp"

#include <bit>

#include "convex/gjk.hpp"

namespace abut::detail::floating {
namespace {

/// Far more than a hull of a million vertices takes. Only rounding could use them up.
constexpr int most_steps = 128;

/// From the simplex toward the origin.
Vec3 toward_origin(const SumSimplex& simplex, double scale) {
  const Vec3 toward = -simplex.nearest.point;
  const unsigned mask = simplex.nearest.mask;
  if (squared_norm(toward) > 0x1p-10 * scale * scale || std::popcount(mask) != 2) return toward;
  const Vec3 edge = simplex_edge(simplex.points, mask);
  return (1 / squared_norm(edge)) * across(toward, edge);
}

}  // namespace

Witnesses SumSimplex::witnesses(const Pair& pair) const {
  const int first = std::countr_zero(nearest.mask | 0b1000);
  const auto blend = [&](std::span<const Vec3> vertices, const std::array<Index, 4>& used) {
    const Vec3& origin = vertices[used[first]];
    Vec3 offset;
    for (int i = 0; i < 4; ++i) offset = offset + nearest.weights[i] * (vertices[used[i]] - origin);
    return origin + offset;
  };
  return {blend(pair.base.vertices, on_base),
          pair.mirror_point(blend(pair.other.vertices, on_other))};
}

[[gnu::flatten]] SumSimplex approach_origin(const Pair& pair, const Vec3& start,
                                            BestDirection& search) {
  SumSimplex simplex(sum_vertex(pair, far_vertex(pair.base, start),
                                far_vertex(pair.other, pair.other_vector(start))));
  const double slack_square = search.slack * search.slack;
  double square = 0;
  Vec3 toward;
  SumVertex next;
  const auto support = [&](int slot) {
    square = squared_norm(simplex.nearest.point);
    if (square <= slack_square) return false;
    toward = toward_origin(simplex, pair.scale);
    const auto gains = [&](const Vec3& point) {
      const double gain = dot(toward, point - simplex.nearest.point);
      return gain * std::abs(gain) > slack_square * square;
    };
    if (!find_gain(pair, toward, gains, next)) return false;
    simplex.put(slot, next);
    return true;
  };
  // Between nearly parallel features a real step can gain less than the square's rounding.
  const auto accept = [&](const SimplexNearest& nearest, int slot) {
    return (nearest.mask >> slot & 1) != 0 && squared_norm(nearest.point) <= square * (1 + 0x1p-48);
  };
  if (gjk<true>(simplex.points, simplex.nearest, most_steps, support, accept) &&
      square > slack_square) {
    const Vec3 normal = unit_or_up(toward);
    search.offer(normal, dot(normal, next.point));
  }
  return simplex;
}

}  // namespace abut::detail::floating
