// A sweep of two curves is that of their sheets, which stay in the plane z = 0.

#include "math/checks.hpp"
#include "plane/region.hpp"
#include "predicate/orientation.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// Half the angle, in the form that does not cancel.
Quaternion turn_about_z(const Vec2& direction) {
  const auto [cosine, sine] = direction;
  return cosine >= 0 ? Quaternion{1 + cosine, 0, 0, sine} : Quaternion{sine, 0, 0, 1 - cosine};
}

Motion motion_in_space(const Motion2& motion) {
  const Vec2& start = motion.from.direction();
  const Quaternion from = turn_about_z(start);
  const bool is_half_turn = motion.to.direction() == Vec2{-start.x, -start.y};
  const Quaternion to =
      is_half_turn ? Quaternion{-from.z, 0, 0, from.w} : turn_about_z(motion.to.direction());
  return {{in_space(motion.from.position()), from}, {in_space(motion.to.position()), to}};
}

// A segment's unit normal: out of its curve if only one side is inside, or else toward `other`.
Vec3 normal_beside(const Curve& curve, const Pose2& pose, std::size_t segment, const Vec2& other) {
  const PlacedCurve placed(curve, pose);
  const auto [p, q] = placed.ends(segment);
  if (p == q) return {1, 0, 0};
  const CurveRegion& region = CurveRegion::of(curve);
  const int inner = int{region.covers(placed, {p, q, 1})} - int{region.covers(placed, {p, q, -1})};
  const Vec3 left = normalized({p.y - q.y, q.x - p.x, 0});
  return (inner != 0 ? inner > 0 : turn(p, q, other) < 0) ? -left : left;
}

// Where a corner meets a side, it is the side's.
Vec3 normal_in_contact(const Curve& a, const Pose2& pose_a, const Curve& b, const Pose2& pose_b,
                       const CurveDistance& common) {
  const std::array ends_a = PlacedCurve(a, pose_a).ends(common.segment_a);
  const std::array ends_b = PlacedCurve(b, pose_b).ends(common.segment_b);
  const auto middle = [](const std::array<Vec2, 2>& ends) {
    return in_plane(0.5 * (in_space(ends[0]) + in_space(ends[1])));
  };
  if (std::ranges::count(ends_b, common.point_b) > std::ranges::count(ends_a, common.point_a))
    return -normal_beside(a, pose_a, common.segment_a, middle(ends_b));
  return normal_beside(b, pose_b, common.segment_b, middle(ends_a));
}

CurveContact contact_at_rest(const Curve& a, const Pose2& pose_a, const Curve& b,
                             const Pose2& pose_b, SweepOutcome outcome, double tolerance) {
  const CurveDistance found = distance(a, pose_a, b, pose_b);
  const Vec3 gap = in_space(found.point_a) - in_space(found.point_b);
  const Vec3 normal =
      gap == Vec3{} ? normal_in_contact(a, pose_a, b, pose_b, found) : normalized(gap);
  return {outcome,
          0,
          found.point_a,
          found.point_b,
          in_plane(without_negative_zero(normal)),
          found.segment_a,
          found.segment_b,
          tolerance};
}

}  // namespace

Pose2 pose_at(const Motion2& motion, double time) {
  const StrictFloats strict;
  const Pose pose = pose_at(motion_in_space(motion), time);
  if (time == 0 || time == 1) return time == 0 ? motion.from : motion.to;
  return Pose2::from_direction(in_plane(pose.position.vec()),
                               in_plane(pose.rotation.matrix() * unit_axis(0)));
}

CurveContact first_contact(const Curve& a, const Motion2& motion_a, const Curve& b,
                           const Motion2& motion_b, const SweepOptions& options) {
  const StrictFloats strict;
  const bool starts_in_contact = collides(a, motion_a.from, b, motion_b.from);
  const FirstContact found = first_contact(
      CurveData::of(a).sheet, motion_in_space(motion_a), CurveData::of(b).sheet,
      motion_in_space(motion_b), {options.tolerance, starts_in_contact ? 0 : options.max_steps});
  // The sheets' poses round otherwise, so they may touch where the curves only nearly do.
  if (starts_in_contact || found.outcome == SweepOutcome::contact_at_start) {
    const auto outcome = starts_in_contact ? SweepOutcome::contact_at_start : SweepOutcome::contact;
    return contact_at_rest(a, motion_a.from, b, motion_b.from, outcome, found.tolerance);
  }
  return {found.outcome,
          found.time,
          in_plane(found.point_a),
          in_plane(found.point_b),
          in_plane(found.normal),
          found.facet_a,
          found.facet_b,
          found.tolerance,
          found.steps};
}

std::vector<CurveContact> first_contact_batch(const Curve& a, std::span<const Motion2> motions_a,
                                              const Curve& b, std::span<const Motion2> motions_b,
                                              const SweepOptions& options, Threads threads) {
  return map_poses<CurveContact>(
      motions_a, motions_b, 1, threads,
      [&](const Motion2& p, const Motion2& q) { return first_contact(a, p, b, q, options); });
}

}  // namespace abut
