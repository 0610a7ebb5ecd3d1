#include "abut/overlap.hpp"

#include "body/dispatch.hpp"
#include "math/checks.hpp"
#include "overlap/shape_skins.hpp"

namespace abut {

using namespace detail;

namespace {

bool insides_meet(const std::optional<Separation>& found) {
  return found && found->relation != BodyRelation::separated &&
         found->relation != BodyRelation::touching;
}

bool is_unbounded(BodyRef body) {
  return body.shape && ShapeData::of(*body.shape).prepared.core().is_half_space();
}

Meeting common_volume(const OverlappingPair& pair, const Vec3& deepest, double depth) {
  if (pair.meeting) return {pair.meeting->volume, pair.meeting->centroid};
  PairSkins skins(pair, 64);
  if (!skins.exist()) return {};
  skins.refine(skins.meeting().bounds, deepest, depth);
  return skins.meeting();
}

// Whether a facet that bounds nothing overlaps the other body.
bool crosses_with_sheet(const DepthField& body, BodyRef other, const Pose& pose) {
  return body.skin && body.sheet &&
         insides_meet(separation_within(*body.sheet, body.pose, other, pose, 0));
}

}  // namespace

Overlap detail::overlap_of(const OverlappingPair& pair, const Separation& apart,
                           const OverlapOptions& options) {
  const auto& [a, b] = pair.sources;
  const Vec3& common = apart.relation == BodyRelation::b_inside_a ? apart.point_b : apart.point_a;
  if (is_unbounded(a) && is_unbounded(b))
    return {infinity, infinity, common, infinity, common, pair.bounds, true};
  const Intrusion intrusion = intrusion_of(pair, options);
  const Vec3 at = without_negative_zero(intrusion.lower > 0 ? intrusion.at : common);
  const Meeting meeting = common_volume(pair, at, intrusion.lower);
  return {.intrusion = intrusion.lower,
          .intrusion_bound = intrusion.upper + 2 * pair.rounding,
          .at = at,
          .volume = meeting.volume,
          .centroid = meeting.volume > 0 ? without_negative_zero(meeting.centroid) : at,
          .bounds = merged(grown(pair.bounds, pair.rounding), at),
          .overlaps = true};
}

bool detail::grazes_within(const OverlappingPair& pair, double tolerance) {
  const auto& [a, b] = pair.sources;
  if (tolerance == 0 || (is_unbounded(a) && is_unbounded(b))) return false;
  if (!pair.bodies[0].is_solid() || !pair.bodies[1].is_solid() ||
      crosses_with_sheet(pair.bodies[0], b, pair.bodies[1].pose) ||
      crosses_with_sheet(pair.bodies[1], a, pair.bodies[0].pose))
    return false;
  const double upper = intrusion_of(pair, {.precision = 1}, tolerance).upper;
  return upper <= tolerance + 2 * pair.rounding && !reaches_middle_of_wall(pair, upper);
}

Overlap overlap(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                const OverlapOptions& options) {
  const StrictFloats strict;
  require_length(options.precision, "precision");
  if (a.cloud || b.cloud) {
    const auto members = nearest_members({a, pose_a}, {b, pose_b}, 0);
    if (!members) return {};
    const auto& [p, q] = *members;
    return overlap(p.body, p.pose, q.body, q.pose, options);
  }
  const std::optional<Separation> apart = separation_within(a, pose_a, b, pose_b, 0);
  if (!insides_meet(apart)) return {};
  return overlap_of(OverlappingPair(a, pose_a, b, pose_b), *apart, options);
}

bool only_grazes(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b, double tolerance) {
  const StrictFloats strict;
  require_length(tolerance, "tolerance");
  const std::optional<Separation> apart = separation_within(a, pose_a, b, pose_b, tolerance);
  if (!apart || apart->distance > tolerance) return false;
  if (a.cloud || b.cloud) {
    return !any_members({a, pose_a}, {b, pose_b}, 0, [&](const Member& p, const Member& q) {
      return collides(p.body, p.pose, q.body, q.pose) &&
             !only_grazes(p.body, p.pose, q.body, q.pose, tolerance);
    });
  }
  return !insides_meet(apart) || grazes_within(OverlappingPair(a, pose_a, b, pose_b), tolerance);
}

std::vector<Overlap> overlap_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                   std::span<const Pose> poses_b, const OverlapOptions& options,
                                   Threads threads) {
  return map_poses<Overlap>(poses_a, poses_b, 1, threads, [&](const Pose& p, const Pose& q) {
    return overlap(a, p, b, q, options);
  });
}

std::vector<bool> only_grazes_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                    std::span<const Pose> poses_b, double tolerance,
                                    Threads threads) {
  return pair_batch<only_grazes>(a, poses_a, b, poses_b, threads, tolerance);
}

}  // namespace abut
