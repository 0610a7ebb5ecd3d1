#include <algorithm>

#include "convex/exact/exact.hpp"
#include "convex/faces/projection.hpp"
#include "convex/support/smooth_pair.hpp"
#include "math/checks.hpp"

namespace abut::detail {
namespace {

/// A normal's components below this are taken for rounding. Any direction gives a sound proof.
constexpr double least_component = 0x1p-24;

struct ExactShape {
  ExactShape(Reals& numbers, const ShapeData& shape, const Pose& at)
      : reals(numbers), data(shape), pose(at), frame(numbers, at) {}

  /// Both in the world. A half-space gives its position.
  [[nodiscard]] FractionVec farthest(const RealVec& n) const {
    if (data.anatomy.is_half_space) return {frame.position, reals.number(1)};
    const RealVec way = balanced(frame.rotation.to_local(n));
    return balanced(frame.to_world(farthest_point(reals, exact::Solid::of(data, pose), way)));
  }

  Reals& reals;
  const ShapeData& data;
  const Pose& pose;
  ExactPose frame;
};

// The gap along a direction is a lower bound. The nearest point along it gives an upper one, which
// meets that where the direction is exact, as it is for bodies that stand square.
std::optional<int> sign_along(const ExactShape& smooth, const ExactShape& other, const Vec3& normal,
                              double limit) {
  Reals& reals = smooth.reals;
  const Anatomy& parts = other.data.anatomy;
  const auto kept = [](double x) { return std::abs(x) < least_component ? 0 : x; };
  const RealVec n = parts.is_half_space
                        ? balanced(other.frame.rotation.to_world(exactly(reals, parts.axis)))
                        : exactly(reals, Vec3{kept(normal.x), kept(normal.y), kept(normal.z)});
  const FractionVec lowest = smooth.farthest(-n);
  const auto [chord, per] = lowest + -other.farthest(n);
  const int side = sign(dot(n, chord) - limit * per * norm(n));
  if (side > 0 || parts.is_half_space) return side;
  if (sign(dot(n, chord)) >= 0 && is_zero(cross(n, chord))) return side;

  const auto rounded = [&](int axis) {
    return nearest_double({lowest.numerator[axis], lowest.denominator});
  };
  const Vec3 point = {rounded(0), rounded(1), rounded(2)};
  if (parts.radii != Vec3{} || !is_coordinate(point) ||
      !is_zero(lowest.numerator - lowest.denominator * exactly(reals, point))) {
    return std::nullopt;
  }
  static const Shape dot_shape = Point{};
  const int upper = exact::compare_distance(ShapeData::of(dot_shape), Pose{point}, other.data,
                                            other.pose, limit, normal);
  return upper == side ? std::optional(side) : std::nullopt;
}

// Stretched back, the smooth core is a ball about the origin, and the polytope is still one. This
// is the sign of the distance to the nearest corner, edge or face less the ball's radius.
int sign_to_polytope(const ExactShape& smooth, const ExactShape& other) {
  Reals& reals = smooth.reals;
  const Polytope& hull = other.data.polytope;
  const Unstretching back(reals, smooth.data.anatomy.radii);
  const auto corner = [&](Index i) {
    const FractionVec world =
        other.frame.to_world({exactly(reals, hull.vertices[i]), reals.number(1)});
    return stretched(back.factors, smooth.frame.to_local(world).numerator);
  };
  const Real bar = square(back.radius * smooth.frame.rotation.weight * other.frame.rotation.weight);
  int least = 1;
  for (Index i = 0; i < hull.vertices.size(); ++i) {
    const Reals::Scope scope(reals);
    least = std::min(least, sign(squared_norm(corner(i)) - bar));
  }
  for (const Edge& edge : hull.edges) {
    const Reals::Scope scope(reals);
    const RealVec p = corner(edge.vertices[0]);
    const RealVec step = corner(edge.vertices[1]) - p;
    if (sign(dot(p, step)) >= 0 || sign(dot(p + step, step)) <= 0) continue;
    least = std::min(least, sign(squared_norm(cross(p, step)) - bar * squared_norm(step)));
  }
  bool holds_centre = hull.dimension == 3;
  for (std::size_t face = 0; face < hull.face_vertices.size(); ++face) {
    const std::span<const Index> around = hull.face_vertices[face];
    for (std::size_t i = 2; i < around.size(); ++i) {
      const Reals::Scope scope(reals);
      const RealTriangle triangle = {corner(around[0]), corner(around[i - 1]), corner(around[i])};
      const RealVec outward = normal_of(triangle);
      const Real height = dot(outward, triangle[0]);
      holds_centre = holds_centre && sign(height) > 0;
      if (!projects_into({exactly(reals, Vec3{}), reals.number(1)}, triangle)) continue;
      least = std::min(least, sign(square(height) - bar * squared_norm(outward)));
    }
  }
  return holds_centre ? -1 : least;
}

}  // namespace

std::optional<int> smooth_sign(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                               const Pose& pose_b, const Vec3& normal, double limit) {
  if (!a.prepared.core().is_smooth()) return smooth_sign(b, pose_b, a, pose_a, -normal, limit);
  StackReals<std::size_t{64} << 10> numbers;
  const ExactShape smooth(numbers.reals, a, pose_a);
  const ExactShape other(numbers.reals, b, pose_b);
  if (limit == 0 && !b.polytope.vertices.empty() && a.prepared.core().inner_radius > 0) {
    return sign_to_polytope(smooth, other);
  }
  return sign_along(smooth, other, normal, limit);
}

}  // namespace abut::detail
