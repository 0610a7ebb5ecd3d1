#include "convex/estimate.hpp"

#include "convex/certificate.hpp"
#include "convex/closed_forms.hpp"
#include "convex/patch.hpp"
#include "convex/round_features.hpp"
#include "convex/solvers.hpp"

namespace abut::detail::floating {
namespace {

constexpr Feature half_space_face = {.kind = FeatureKind::face};

bool solve_half_space(const Pair& pair, CoreContact& contact) {
  if (pair.other.kind == CoreKind::half_space) return false;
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
  Search search(pair);
  search.normal = unit_or_up(-(points.on_base + points.on_mirror));
  return certify_with(pair, search, points, contact);
}

[[gnu::noinline]] bool solve(const Pair& pair, CoreContact& contact) {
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
    case CoreKind::half_space:
      return solve_half_space(pair, contact);
  }
  return false;
}

DistanceBounds bounds_of(const Pair& pair, const CoreContact& contact) {
  const double balls = pair.base.ball + pair.other.ball;
  const double noise = noise_ratio * pair.scale;
  return {-contact.value - balls - noise, -contact.floor - balls + noise};
}

/// `swapped` says that the base is `a`.
Proximity in_world(const Pair& pair, const Vec3& origin, const CoreContact& contact, bool swapped) {
  const double distance = 0 - contact.value - (pair.base.ball + pair.other.ball);
  const Vec3 outward = pair.frame * contact.normal;
  const Vec3 normal = without_negative_zero(swapped ? -outward : outward);
  const Vec3 on_base = pair.frame * contact.points.on_base + pair.base.ball * outward;
  const Vec3 on_other = -(pair.frame * contact.points.on_mirror) - pair.other.ball * outward;
  return {distance > 0 ? Relation::separated : Relation::overlapping,
          distance,
          normal,
          (swapped ? on_base : on_other) + origin,
          (swapped ? on_other : on_base) + origin,
          0.5 * (on_base + on_other) + origin,
          without_negative_zero(-0.5 * distance * normal),
          swapped ? contact.base_feature : contact.other_feature,
          swapped ? contact.other_feature : contact.base_feature};
}

[[gnu::flatten, gnu::noinline]] Proximity estimate_by_search(const Placed& base,
                                                             const Placed& other, bool swapped,
                                                             DistanceBounds& bounds) {
  const Pair pair(base, other);
  Room<CoreContact, 1> contact;
  bounds = {};
  if (!pair.in_range() || !solve(pair, contact.at[0])) return {};
  bounds = bounds_of(pair, contact.at[0]);
  return in_world(pair, base.pose.position.vec(), contact.at[0], swapped);
}

/// Inlined whole, so that the pair and the contact stay in registers.
template <auto closed_form>
[[gnu::flatten, gnu::noinline]] Proximity estimate_by(const Placed& base, const Placed& other,
                                                      bool swapped, DistanceBounds& bounds) {
  const Pair pair(base, other);
  CoreContact contact;
  if (!closed_form(pair, contact) || !pair.in_range()) {
    return estimate_by_search(base, other, swapped, bounds);
  }
  bounds = bounds_of(pair, contact);
  return in_world(pair, base.pose.position.vec(), contact, swapped);
}

}  // namespace

Proximity estimate(const Placed& a, const Placed& b, DistanceBounds& bounds) {
  const bool swapped = is_base(a.core, b.core);
  const Placed& base = swapped ? a : b;
  const Placed& other = swapped ? b : a;
  if (base.core.is_box && other.core.kind == CoreKind::point) {
    return estimate_by<solve_box_point>(base, other, swapped, bounds);
  }
  if (is_stick(base.core) && is_stick(other.core)) {
    return estimate_by<solve_sticks>(base, other, swapped, bounds);
  }
  return estimate_by_search(base, other, swapped, bounds);
}

Feature feature_along(const Placed& body, const Vec3& direction, double scale) {
  if (body.core.kind == CoreKind::half_space) return half_space_face;
  const Vec3 local = transposed_times(body.pose.rotation.matrix(), direction);
  return Patch(body.core, local, contact_ratio * scale).feature();
}

}  // namespace abut::detail::floating
