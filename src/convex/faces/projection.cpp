#include "convex/faces/projection.hpp"

#include "math/vec.hpp"
#include "number/fixed_rounding.hpp"

namespace abut::detail {

namespace {

// `size` along a direction, or nothing if that is zero.
FractionVec reaching(Real size, const RealVec& direction) {
  if (is_zero(direction)) return {0.0 * direction, size.owner().number(1)};
  const RealVec way = balanced(direction);
  return {size * way, norm(way)};
}

FractionVec farthest_vertex(Reals& reals, const exact::Solid& solid, const RealVec& direction) {
  Index best = 0;
  for (Index i = 1; i < solid.topology->source.size(); ++i) {
    const Reals::Scope scope(reals);
    const RealVec step = solid.vertex(i).real(reals, 1) - solid.vertex(best).real(reals, 1);
    if (sign(dot(step, direction)) > 0) best = i;
  }
  return {solid.vertex(best).real(reals, 1), reals.number(1)};
}

}  // namespace

RealVec balanced(const RealVec& direction) {
  const auto& [x, y, z] = direction;
  return unit_scale(max_abs({x.node->middle, y.node->middle, z.node->middle})) * direction;
}

FractionVec balanced(const FractionVec& point) {
  const double scale = unit_scale(point.denominator.node->middle);
  return {scale * point.numerator, scale * point.denominator};
}

bool projects_into(const FractionVec& point, const RealTriangle& triangle) {
  const RealVec normal = normal_of(triangle);
  for (std::size_t i = 0; i < 3; ++i) {
    const RealVec inward = cross(normal, triangle[(i + 1) % 3] - triangle[i]);
    if (sign(dot(inward, point.numerator - point.denominator * triangle[i])) < 0) return false;
  }
  return true;
}

FractionVec farthest_point(Reals& reals, const exact::Solid& solid, const RealVec& direction) {
  if (solid.topology != nullptr) return farthest_vertex(reals, solid, direction);
  const Anatomy& anatomy = solid.anatomy;
  if (anatomy.radii != Vec3{}) {
    const RealVec radii = exactly(reals, anatomy.radii);
    const FractionVec on_ball = reaching(reals.number(1), stretched(radii, direction));
    return {stretched(radii, on_ball.numerator), on_ball.denominator};
  }
  const RealVec axis = balanced(solid.axis.real(reals, 1));
  const Real radius = solid.radius.real(reals, 1);
  const Real length = solid.length.real(reals, 1);
  const Real along = dot(axis, direction);
  const auto end = [&](int way) { return reaching(0.5 * length, way * axis); };
  if (anatomy.has_ball) return end(sign(along)) + reaching(radius, direction);
  if (anatomy.is_slab) {
    const Real zero = reals.number(0);
    const RealVec lift = {zero, sign(direction.y) * solid.half_thickness.real(reals, 1), zero};
    return end(sign(along)) + reaching(radius, {direction.x, zero, direction.z}) +
           FractionVec{lift, reals.number(1)};
  }
  const FractionVec spoke = reaching(radius, reject(direction, axis));
  if (!anatomy.has_apex) return end(sign(along)) + spoke;
  const bool is_apex =
      sign(along) >= 0 &&
      sign(square(length * along) - square(radius) * squared_norm(cross(axis, direction))) >= 0;
  return is_apex ? end(1) : end(-1) + spoke;
}

fixed::Contact PointOverPlane::fixed_contact(const fixed::Pose& a, const fixed::Pose& b) const {
  Reals& reals = sunk.owner();
  const Fraction exact_depth = depth();
  const Real largest = exactly(reals, Fixed64::max());
  return {.relation = sign(sunk) > 0 ? fixed::Relation::overlapping : fixed::Relation::touching,
          .depth = saturated(nearest_integer(exact_depth)),
          .depth_is_clamped = sign(sunk - largest * exact_depth.denominator) > 0,
          .normal = nearest_direction(exactly(reals, b.rotation).to_world(normal)),
          .anchor_a = nearest_anchor(a, own),
          .anchor_b = nearest_anchor(b, foot())};
}

}  // namespace abut::detail
