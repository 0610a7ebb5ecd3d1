#include "abut/curve.hpp"
#include "curve/curve_data.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/closest_pair.hpp"

namespace abut {

using namespace detail;

namespace {

CurveDistance answer_at(const ClosestPair& pair, const PlacedCurve& a, const PlacedCurve& b) {
  const auto [distance, on_a, on_b] =
      closest(a.segments().corners(pair.facet_a), b.segments().corners(pair.facet_b));
  return {distance, distance == 0, pair.facet_a, pair.facet_b, {on_a.x, on_a.y}, {on_b.x, on_b.y}};
}

}  // namespace

CurveDistance distance(const Curve& a, const Pose2& pose_a, const Curve& b, const Pose2& pose_b) {
  const StrictFloats strict;
  const PlacedCurve first(a, pose_a);
  const PlacedCurve second(b, pose_b);
  return answer_at(closest_pair(first.segments(), second.segments(), infinity), first, second);
}

CurveDistance distance(const Curve& a, const Curve& b) { return distance(a, {}, b, {}); }

CurveDistance brute_force_distance(const Curve& a, const Pose2& pose_a, const Curve& b,
                                   const Pose2& pose_b) {
  const StrictFloats strict;
  const PlacedCurve first(a, pose_a);
  const PlacedCurve second(b, pose_b);
  return answer_at(closest_of_all_pairs(first.segments(), second.segments(), {1}), first, second);
}

std::optional<CurveDistance> distance_below(const Curve& a, const Pose2& pose_a, const Curve& b,
                                            const Pose2& pose_b, double cutoff) {
  const StrictFloats strict;
  const PlacedCurve first(a, pose_a);
  const PlacedCurve second(b, pose_b);
  const ClosestPair pair =
      closest_pair(first.segments(), second.segments(), reach_below(cutoff, "cutoff"));
  if (!pair.is_found()) return std::nullopt;
  return answer_at(pair, first, second);
}

bool closer_than(const Curve& a, const Pose2& pose_a, const Curve& b, const Pose2& pose_b,
                 double limit) {
  const StrictFloats strict;
  return any_pair_within(PlacedCurve(a, pose_a).segments(), PlacedCurve(b, pose_b).segments(),
                         reach_below(limit, "limit"));
}

bool intersects(const Curve& a, const Pose2& pose_a, const Curve& b, const Pose2& pose_b) {
  const StrictFloats strict;
  return any_pair_within(PlacedCurve(a, pose_a).segments(), PlacedCurve(b, pose_b).segments(), 0);
}

bool intersects(const Curve& a, const Curve& b) { return intersects(a, {}, b, {}); }

}  // namespace abut
