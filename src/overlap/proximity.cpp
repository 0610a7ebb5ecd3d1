#include "abut/gradient.hpp"
#include "abut/overlap.hpp"
#include "body/dispatch.hpp"
#include "math/checks.hpp"
#include "overlap/clashing_pieces.hpp"
#include "overlap/exit_search.hpp"

namespace abut {

using namespace detail;

namespace {

[[gnu::noinline]] Proximity cloud_proximity(BodyRef a, const Pose& pose_a, BodyRef b,
                                            const Pose& pose_b) {
  const StrictFloats strict;
  const auto members = nearest_members({a, pose_a}, {b, pose_b}, infinity);
  if (!members) return {.distance = infinity};
  const auto& [p, q] = *members;
  return of_clouds(proximity(p.body, p.pose, q.body, q.pose), p, q);
}

}  // namespace

Proximity shortest_exit(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                        const ExitOptions& options) {
  const StrictFloats strict;
  if (options.enough) require_length(*options.enough, "enough");
  refuse_clouds("shortest_exit", a, b);
  if (a.shape && b.shape) return nested_proximity({*a.shape, pose_a}, {*b.shape, pose_b});
  const Proximity start = answer_within(a, pose_a, b, pose_b, infinity).value().proximity;
  if (start.relation != Relation::overlapping) return start;
  const FoundExit exit = find_exit(a, pose_a, b, pose_b, options, start);
  const Vec3 move = exit.length * exit.direction;

  // The witnesses are those of the bodies as they part.
  Proximity found = answer_within(a, moved_by(pose_a, move), b, pose_b, infinity).value().proximity;
  found.relation = Relation::overlapping;
  found.nesting = start.nesting;
  found.inside_estimated = start.inside_estimated;
  found.distance = -exit.length;
  found.normal = exit.direction;
  found.point_a = found.point_b - move;
  found.midpoint = 0.5 * (found.point_a + found.point_b);
  found.half_axis = 0.5 * move;
  found.error_bound = exit.length - exit.lower;
  found.is_proven = found.error_bound == 0;
  return found;
}

std::vector<Proximity> shortest_exit_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                           std::span<const Pose> poses_b,
                                           const ExitOptions& options, Threads threads) {
  return pair_batch<shortest_exit>(a, poses_a, b, poses_b, threads, options);
}

Proximity proximity(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  if (a.cloud || b.cloud) return cloud_proximity(a, pose_a, b, pose_b);
  if (a.mesh || b.mesh) return shortest_exit(a, pose_a, b, pose_b);
  const StrictFloats strict;
  return nested_proximity({*a.shape, pose_a}, {*b.shape, pose_b});
}

DistanceWithGradient distance_gradient(BodyRef a, const Pose& pose_a, BodyRef b,
                                       const Pose& pose_b) {
  const Proximity found = proximity(a, pose_a, b, pose_b);
  return {distance_gradient(pose_a, pose_b, found), found.distance};
}

std::vector<DistanceWithGradient> distance_gradient_batch(BodyRef a, std::span<const Pose> poses_a,
                                                          BodyRef b, std::span<const Pose> poses_b,
                                                          Threads threads) {
  using Query = DistanceWithGradient (*)(BodyRef, const Pose&, BodyRef, const Pose&);
  return pair_batch<Query{distance_gradient}>(a, poses_a, b, poses_b, threads);
}

}  // namespace abut
