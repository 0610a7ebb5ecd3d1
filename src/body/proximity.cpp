#include "body/dispatch.hpp"
#include "body/touching_normal.hpp"
#include "solid/relation.hpp"

namespace abut {

using namespace detail;

namespace {

Nesting nesting_in(BodyRelation relation) {
  if (relation == BodyRelation::a_inside_b) return Nesting::a_inside_b;
  return relation == BodyRelation::b_inside_a ? Nesting::b_inside_a : Nesting::none;
}

// `found` is that of the two facets, or the facet and the shape, that `apart` names.
Proximity completed(Proximity found, const Separation& apart) {
  found.distance = apart.clearance;
  found.point_a = apart.point_a;
  found.point_b = apart.point_b;
  found.midpoint = 0.5 * (apart.point_a + apart.point_b);
  found.half_axis = without_negative_zero(-0.5 * found.distance * found.normal);
  found.nesting = nesting_in(apart.relation);
  found.inside_estimated = apart.inside_estimated;
  found.facet_a = static_cast<std::uint32_t>(apart.facet_a);
  found.facet_b = static_cast<std::uint32_t>(apart.facet_b);
  if (apart.relation == BodyRelation::separated) return found;
  if (apart.relation == BodyRelation::touching) {
    found.relation = Relation::touching;
    return found;
  }
  found.relation = Relation::overlapping;
  found.normal = {};
  found.error_bound = infinity;
  found.is_proven = false;
  return found;
}

Proximity proximity_from(const MeshAndShape& pair, const Separation& apart) {
  Proximity found = pair.facet_proximity(static_cast<std::uint32_t>(apart.facet_a));
  if (apart.relation == BodyRelation::touching) {
    found.normal = touching_normal(pair, apart.point_a);
  } else if (apart.relation != BodyRelation::separated && pair.shape().core().is_half_space()) {
    const std::uint32_t lowest = pair.lowest_facet();
    found = pair.facet_proximity(lowest);
    found.nesting = nesting_in(apart.relation);
    found.facet_a = lowest;
    return found;
  }
  return completed(found, apart);
}

Proximity proximity_from(const PlacedSolid& a, const PlacedSolid& b, const Separation& apart) {
  const Pose unmoved;
  Proximity found;
  if (apart.relation == BodyRelation::separated || apart.relation == BodyRelation::touching) {
    found = proximity_of({TriangleCore(a.triangle(apart.facet_a)), unmoved},
                         {TriangleCore(b.triangle(apart.facet_b)), unmoved});
  }
  if (apart.relation == BodyRelation::touching)
    found.normal = touching_normal(a, b, apart.point_a, found.normal);
  return completed(found, apart);
}

}  // namespace

Proximity detail::mirrored(Proximity found) {
  std::swap(found.point_a, found.point_b);
  std::swap(found.feature_a, found.feature_b);
  std::swap(found.facet_a, found.facet_b);
  found.normal = without_negative_zero(-found.normal);
  found.half_axis = without_negative_zero(-found.half_axis);
  if (found.nesting != Nesting::none)
    found.nesting =
        found.nesting == Nesting::a_inside_b ? Nesting::b_inside_a : Nesting::a_inside_b;
  return found;
}

std::optional<PairAnswer> detail::answer_within(BodyRef a, const Pose& pose_a, BodyRef b,
                                                const Pose& pose_b, double limit) {
  using Found = std::optional<PairAnswer>;
  if (a.cloud || b.cloud) {
    const StrictFloats strict;
    const auto members = nearest_members({a, pose_a}, {b, pose_b}, limit);
    if (!members) return std::nullopt;
    const auto& [p, q] = *members;
    const Found found = answer_within(p.body, p.pose, q.body, q.pose, limit);
    if (!found) return std::nullopt;
    return PairAnswer{of_clouds(found->separation, p, q), of_clouds(found->proximity, p, q)};
  }
  return dispatch(
      a, pose_a, b, pose_b,
      [&](const BodyView& first, const BodyView& second) -> Found {
        Proximity found = proximity_of(first, second);
        if (clearance_of(found) > limit) return std::nullopt;
        const Separation apart = separation_of(first, second, found);
        found.nesting = nesting_in(apart.relation);
        return PairAnswer{apart, found};
      },
      [&](const MeshAndShape& pair) {
        const std::optional<Separation> apart = pair.separation(limit);
        return apart ? Found({*apart, proximity_from(pair, *apart)}) : std::nullopt;
      },
      [&](const PlacedSolid& first, const PlacedSolid& second) {
        const std::optional<Separation> apart = separation_of(first, second, limit);
        return apart ? Found({*apart, proximity_from(first, second, *apart)}) : std::nullopt;
      });
}

}  // namespace abut
