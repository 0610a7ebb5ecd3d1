// Two curves as bodies, and the close pairs among many.

#include <string>

#include "abut/error.hpp"
#include "plane/region.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/broad_phase.hpp"
#include "tree/closest_pair.hpp"

namespace abut {

using namespace detail;

namespace {

// For curves that do not intersect, so that one point of a loop stands for all.
bool holds_a_loop(const Curve& host, const Pose2& host_pose, const Curve& guest,
                  const Pose2& guest_pose) {
  const PlacedCurve placed(host, host_pose);
  return std::ranges::any_of(guest.loops(), [&](const Loop& loop) {
    return CurveRegion::of(host).covers(placed, {guest_pose.to_world(loop.points[0])});
  });
}

}  // namespace

void detail::require_pose_for_each(std::span<const Curve> curves, std::span<const Pose2> poses) {
  if (poses.size() == curves.size()) return;
  throw InvalidInput("poses", "there are " + std::to_string(poses.size()) + " for " +
                                  std::to_string(curves.size()) + " curves");
}

bool collides(const Curve& a, const Pose2& pose_a, const Curve& b, const Pose2& pose_b) {
  const StrictFloats strict;
  if (!may_reach(PlacedCurve(a, pose_a).segments().placed, PlacedCurve(b, pose_b).segments().placed,
                 0))
    return false;
  return intersects(a, pose_a, b, pose_b) || holds_a_loop(a, pose_a, b, pose_b) ||
         holds_a_loop(b, pose_b, a, pose_a);
}

std::vector<bool> collides_batch(const Curve& a, std::span<const Pose2> poses_a, const Curve& b,
                                 std::span<const Pose2> poses_b, Threads threads) {
  return map_poses<bool>(poses_a, poses_b, 32, threads,
                         [&](const Pose2& p, const Pose2& q) { return collides(a, p, b, q); });
}

std::vector<CloseCurves> close_pairs(std::span<const Curve> curves, std::span<const Pose2> poses,
                                     double cutoff, Threads threads) {
  const StrictFloats strict;
  require_pose_for_each(curves, poses);
  if (reach_below(cutoff, "cutoff") < 0) return {};
  std::vector<Bounds> boxes(curves.size());
  for (std::size_t i = 0; i < curves.size(); ++i)
    boxes[i] = world_bounds(PlacedCurve(curves[i], poses[i]).segments().placed);

  const std::vector<IndexPair> candidates = pairs_of_boxes_within(boxes, cutoff);
  return collect_present<CloseCurves>(candidates.size(), threads, [&](std::size_t i) {
    const auto [a, b] = candidates[i];
    const auto found = distance_below(curves[a], poses[a], curves[b], poses[b], cutoff);
    return found ? std::optional(CloseCurves{a, b, *found}) : std::nullopt;
  });
}

std::vector<CloseCurves> close_pairs(const Curve& curve, double cutoff, Threads threads) {
  std::vector<Curve> loops;
  loops.reserve(curve.loops().size());
  std::vector<std::size_t> firsts = {0};
  for (const Loop& loop : curve.loops()) {
    cancellation_point(loops.size());
    loops.emplace_back(std::vector{loop});
    firsts.push_back(firsts.back() + segment_count_of(loop));
  }
  std::vector<CloseCurves> pairs =
      close_pairs(loops, std::vector<Pose2>(loops.size()), cutoff, threads);
  for (auto& [a, b, closest] : pairs) {
    closest.segment_a += firsts[a];
    closest.segment_b += firsts[b];
  }
  return pairs;
}

}  // namespace abut
