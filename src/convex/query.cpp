#include "convex/query.hpp"

#include <cmath>

#include "convex/exact/exact.hpp"
#include "convex/exact/resting.hpp"
#include "convex/filter/closed_forms.hpp"
#include "convex/filter/estimate.hpp"
#include "convex/support/smooth_pair.hpp"

namespace abut::detail {
namespace {

using floating::DistanceBounds;
using floating::Verdict;

Vec3 hint_from(const Proximity& found, const DistanceBounds& bounds) {
  return bounds.is_bounded() ? found.normal : Vec3{};
}

Relation relation_of(int sign) {
  if (sign == 0) return Relation::touching;
  return sign > 0 ? Relation::separated : Relation::overlapping;
}

bool has_smooth_core(const BodyView& a, const BodyView& b) {
  return a.core().is_smooth() || b.core().is_smooth();
}

// For an answer whose bound does not exclude the limit.
std::optional<int> settle(const BodyView& a, const BodyView& b, const Proximity& found,
                          double limit) {
  return smooth_sign(ShapeData::of(a.shape()), a.pose(), ShapeData::of(b.shape()), b.pose(),
                     found.normal, limit);
}

Proximity smooth_proximity(const BodyView& a, const BodyView& b) {
  DistanceBounds bounds;
  Proximity found = bound_smooth_pair(a.placed(), b.placed(), bounds);
  if (bounds.excludes(0)) return found;
  const std::optional<int> side = settle(a, b, found, 0);
  found.relation = relation_of(side.value_or(-1));
  if (!side) return found;
  // What is left of the bracket on the proven side of zero.
  found.error_bound = std::abs(*side * (*side > 0 ? bounds.high : bounds.low)) / 2;
  found.distance = *side * found.error_bound;
  found.half_axis = without_negative_zero(-0.5 * found.distance * found.normal);
  if (*side == 0) found.point_a = found.point_b = found.midpoint;
  return found;
}

double scale_of(const BodyView& a, const BodyView& b) {
  return a.core().reach + b.core().reach +
         safe_norm(a.pose().position.vec() - b.pose().position.vec());
}

Proximity proximity_from(const BodyView& a, const BodyView& b, const exact::Answer& answer) {
  const double scale = scale_of(a, b);
  Proximity found = {.relation = relation_of(answer.sign),
                     .distance = answer.distance,
                     .normal = answer.normal,
                     .point_a = answer.point_a,
                     .point_b = answer.point_b,
                     .midpoint = 0.5 * (answer.point_a + answer.point_b),
                     .half_axis = without_negative_zero(-0.5 * answer.distance * answer.normal),
                     .feature_a = feature_along(a.placed(), -answer.normal, scale),
                     .feature_b = feature_along(b.placed(), answer.normal, scale)};
  if (std::isinf(answer.distance)) found.half_axis = {};
  return found;
}

[[gnu::noinline]] Proximity exact_proximity(const BodyView& a, const BodyView& b,
                                            const Vec3& hint) {
  if (has_smooth_core(a, b)) return smooth_proximity(a, b);
  return proximity_from(
      a, b,
      exact::solve(ShapeData::of(a.shape()), a.pose(), ShapeData::of(b.shape()), b.pose(), hint));
}

Proximity by_stages(const BodyView& a, const BodyView& b) {
  DistanceBounds bounds;
  Proximity found = estimate(a.placed(), b.placed(), bounds);
  if (!bounds.excludes(0)) found = exact_proximity(a, b, hint_from(found, bounds));
  return found;
}

// For a box that stands on another along Y or Z, to within rounding. An estimate could only say
// that it is unsure, and would take longer than the answer.
[[gnu::noinline]] std::optional<exact::Answer> stacked_boxes(const BodyView& a, const BodyView& b) {
  const Vec3 offset = a.pose().position.vec() - b.pose().position.vec();
  const Vec3 heights = a.core().vertices[7] + b.core().vertices[7];
  for (const int axis : {1, 2}) {
    const auto is_yawed = [&](const BodyView& box) {
      const Quaternion& q = box.pose().rotation.quaternion();
      return q.x == 0 && (axis == 1 ? q.z : q.y) == 0;
    };
    const double rise = coordinate(offset, axis);
    const double height = coordinate(heights, axis);
    if (std::abs(std::abs(rise) - height) > 4 * epsilon * height || !is_yawed(a) || !is_yawed(b))
      continue;
    return exact::solve_resting(ShapeData::of(a.shape()), a.pose(), ShapeData::of(b.shape()),
                                b.pose(), rise * unit_axis(axis), 0);
  }
  return std::nullopt;
}

}  // namespace

Proximity proximity_of(const BodyView& a, const BodyView& b) {
  if (a.core().is_box && b.core().is_box && a.pose().rotation.quaternion().x == 0) {
    if (const auto answer = stacked_boxes(a, b)) return proximity_from(a, b, *answer);
  }
  return by_stages(a, b);
}

std::optional<NearestPoints> nearest_points_of(const BodyView& a, const BodyView& b) {
  // A closed form is as quick as the test that would spare it.
  if (!floating::has_closed_form(a.core(), b.core()) &&
      floating::test_distance(a.placed(), b.placed(), 0) == Verdict::below) {
    return {};
  }
  const Proximity found = proximity_of(a, b);
  if (found.relation != Relation::separated) return {};
  return NearestPoints{found.distance * found.distance, found.distance * found.normal,
                       found.point_a, found.point_b};
}

int compare_closely(const BodyView& a, const BodyView& b, double limit) {
  DistanceBounds bounds;
  const bool is_smooth = has_smooth_core(a, b);
  const Proximity found = is_smooth ? bound_smooth_pair(a.placed(), b.placed(), bounds, limit)
                                    : estimate(a.placed(), b.placed(), bounds);
  if (bounds.excludes(limit)) return bounds.high < limit ? -1 : 1;
  if (is_smooth) return settle(a, b, found, limit).value_or(-1);
  return exact::compare_distance(ShapeData::of(a.shape()), a.pose(), ShapeData::of(b.shape()),
                                 b.pose(), limit, hint_from(found, bounds));
}

}  // namespace abut::detail
