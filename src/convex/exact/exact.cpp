#include "convex/exact/exact.hpp"

#include <cmath>
#include <cstddef>
#include <limits>

#include "convex/exact/optimum.hpp"
#include "convex/exact/resting.hpp"
#include "convex/exact/upright.hpp"
#include "convex/exact/witnesses.hpp"
#include "math/exact_values.hpp"

namespace abut::detail::exact {
namespace {

/// Enough for nearly every query; the rest go on to the heap.
constexpr std::size_t double_stack_bytes = std::size_t{128} << 10;
/// What a hard query keeps of its big numbers, so as not to work them out again.
constexpr std::size_t heap_bytes = std::size_t{8} << 20;

/// The memory and the exact numbers of one query.
struct Query : StackReals<double_stack_bytes> {
  Query(const ShapeData& shape_a, const Pose& pose_a, const ShapeData& shape_b, const Pose& pose_b)
      : a(Solid::of(shape_a, pose_a)), b(Solid::of(shape_b, pose_b)), pair(reals, a, b) {
    reals.allow_heap(heap_bytes);
  }

  /// Whether these are two half-spaces that no translation parts.
  [[nodiscard]] bool is_unbounded() const {
    if (!a.anatomy.is_half_space || !b.anatomy.is_half_space) return false;
    const RealVec first = pair.bodies[0].normal({});
    const RealVec second = pair.bodies[1].normal({});
    return !is_zero(cross(first, second)) || sign(dot(first, second)) < 0;
  }

  Solid a;
  Solid b;
  Pair pair;
};

/// For a vector whose size is about 1 / unit.
Vec3 to_doubles(const FractionVec& v, double unit = 1) {
  const auto close = [&](Real numerator) {
    return close_double({numerator, v.denominator}, -128 - std::ilogb(unit));
  };
  return {close(v.numerator.x), close(v.numerator.y), close(v.numerator.z)};
}

Answer searched_answer(Query& query, const SearchOptions& search) {
  if (query.is_unbounded()) {
    const RealVec n = query.pair.bodies[1].normal({});
    const Vec3& point = query.b.position.rounded;
    return {-1, -std::numeric_limits<double>::infinity(), to_doubles({n, norm(n)}), point, point};
  }
  const Candidate optimum = find_optimum(query.pair, search);
  const int side = sign(query.pair.distance(optimum.height).numerator);
  const auto [arm_a, arm_b] = find_witnesses(query.pair, optimum);
  const auto in_world = [&](const Solid& solid, const FractionVec& arm) {
    const FractionVec position = {solid.position.real(query.reals, 1), query.reals.number(1)};
    return to_doubles(arm + position, query.pair.unit);
  };
  const Vec3 point_a = in_world(query.a, arm_a);
  return {side, side == 0 ? 0 : nearest_double(query.pair.distance(optimum.height)),
          to_doubles({optimum.direction, optimum.length}), point_a,
          side == 0 ? point_a : in_world(query.b, arm_b)};
}

}  // namespace

Answer solve(const ShapeData& a, const Pose& pose_a, const ShapeData& b, const Pose& pose_b,
             const Vec3& hint) {
  if (const auto resting = solve_resting(a, pose_a, b, pose_b, hint, 0)) return *resting;
  if (const auto upright = solve_upright(a, pose_a, b, pose_b)) return *upright;
  Query query(a, pose_a, b, pose_b);
  return searched_answer(query, {hint});
}

int compare_distance(const ShapeData& a, const Pose& pose_a, const ShapeData& b, const Pose& pose_b,
                     double threshold, const Vec3& hint) {
  if (const auto resting = solve_resting(a, pose_a, b, pose_b, hint, threshold)) {
    return resting->sign;
  }
  if (const auto side = compare_upright(a, pose_a, b, pose_b, threshold)) return *side;
  Query query(a, pose_a, b, pose_b);
  if (query.is_unbounded()) return -1;
  const Candidate optimum = find_optimum(query.pair, {.hint = hint, .threshold = threshold});
  const Fraction distance = query.pair.distance(optimum.height);
  return sign(distance.numerator - threshold * distance.denominator);
}

Answer solve_exhaustively(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                          const Pose& pose_b) {
  Query query(a, pose_a, b, pose_b);
  return searched_answer(query, {.culls = false});
}

}  // namespace abut::detail::exact
