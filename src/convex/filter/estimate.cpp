#include "convex/filter/estimate.hpp"

#include "convex/filter/certificate.hpp"
#include "convex/filter/closed_forms.hpp"
#include "convex/filter/patch.hpp"
#include "convex/filter/round_features.hpp"
#include "convex/filter/solvers.hpp"

namespace abut::detail::floating {
namespace {

constexpr Feature half_space_face = {.kind = FeatureKind::face};

bool solve_half_space(const Pair& pair, CoreContact& contact) {
  if (pair.other.is_half_space() || pair.other.is_smooth()) return false;
  const Vec3& normal = pair.base.round.axis;
  const Patch patch(pair.other, pair.other_vector(normal), contact_ratio * pair.scale);
  const double value = patch.top() + dot(normal, pair.shift);
  const Vec3 mirror = pair.mirror_point(patch.middle());
  contact = {normal,          value,          value, {value * normal - mirror, mirror},
             half_space_face, patch.feature()};
  return true;
}

bool solve_round_point(const Pair& pair, CoreContact& contact) {
  const Vec3 mirror = pair.mirror_point(pair.other.vertices[0]);
  const Vec3 normal = best_for_point(pair.base.round, mirror);
  const Patch patch(pair.base, normal, contact_ratio * pair.scale);
  const double value = patch.top() + dot(normal, mirror);
  contact = {normal,          value,
             value,           {value * normal - mirror, mirror},
             patch.feature(), Feature{.parts = {pair.other.labels[0]}}};
  return true;
}

/// The base is a point, so the other is one too, and it lies on the base to within rounding.
bool solve_same_point(const Pair& pair, CoreContact& contact) {
  const Witnesses points = {pair.base.vertices[0], pair.mirror_point(pair.other.vertices[0])};
  BestDirection search(pair);
  search.normal = unit_or_up(-(points.on_base + points.on_mirror));
  return certify_with(pair, search, points, contact);
}

[[gnu::noinline]] bool solve_cores(const Pair& pair, CoreContact& contact) {
  const CoreKind other = pair.other.kind;
  switch (pair.base.kind) {
    case CoreKind::point:
      return solve_same_point(pair, contact);
    case CoreKind::round:
      return other == CoreKind::point ? solve_round_point(pair, contact)
                                      : solve_rounds(pair, contact);
    case CoreKind::polytope:
      return other == CoreKind::round ? solve_polytope_round(pair, contact)
                                      : solve_polytopes(pair, contact);
    case CoreKind::smooth:
      return false;
    case CoreKind::half_space:
      return solve_half_space(pair, contact);
  }
  return false;
}

[[gnu::flatten, gnu::noinline]] Proximity estimate_by_search(const Placed& a, const Placed& b,
                                                             DistanceBounds& bounds) {
  const bool base_is_a = is_base(a.core, b.core);
  const Placed& base = base_is_a ? a : b;
  const Pair pair(base, base_is_a ? b : a);
  Room<CoreContact, 1> room;
  bounds = {};
  if (!is_in_range(pair.scale) || !solve_cores(pair, room.at[0])) return {};

  const CoreContact& contact = room.at[0];
  const double balls = pair.base.ball + pair.other.ball;
  const double noise = noise_ratio * pair.scale;
  const double distance = 0 - contact.value - balls;
  bounds = {distance - noise, -contact.floor - balls + noise};
  const Matrix3& frame = base.pose.rotation.matrix();
  const Vec3& origin = base.pose.position.vec();
  const Vec3 outward = frame * contact.normal;
  const Vec3 on_base = frame * contact.points.on_base + pair.base.ball * outward;
  const Vec3 on_other = -(frame * contact.points.on_mirror) - pair.other.ball * outward;
  if (base_is_a) {
    return assemble(distance, -outward, origin, on_base, on_other, contact.base_feature,
                    contact.other_feature);
  }
  return assemble(distance, outward, origin, on_other, on_base, contact.other_feature,
                  contact.base_feature);
}

Proximity estimate_any_segments(const Placed& a, const Placed& b, DistanceBounds& bounds) {
  Proximity found = estimate_segments(a, b, bounds);
  if (!bounds.is_bounded()) found = estimate_by_search(a, b, bounds);
  return found;
}

}  // namespace

Proximity estimate(const Placed& a, const Placed& b, DistanceBounds& bounds) {
  if (is_box_and_point(b.core, a.core)) return estimate_point_box(a, b, bounds);
  if (is_box_and_point(a.core, b.core)) return estimate_box_point(a, b, bounds);
  if (is_segment(a.core) && is_segment(b.core)) return estimate_any_segments(a, b, bounds);
  return estimate_by_search(a, b, bounds);
}

Feature feature_along(const Placed& body, const Vec3& direction, double scale) {
  if (body.core.is_half_space()) return half_space_face;
  const Vec3 local = transposed_times(body.pose.rotation.matrix(), direction);
  if (body.core.is_smooth()) {
    const bool is_flat = smooth_height(body.core.radii, local) <= contact_ratio * scale;
    return {is_flat && body.core.inner_radius == 0 ? FeatureKind::face : FeatureKind::vertex};
  }
  return Patch(body.core, local, contact_ratio * scale).feature();
}

}  // namespace abut::detail::floating
