// The queries on two solids that need no depth.

#include "abut/overlap.hpp"
#include "body/dispatch.hpp"
#include "math/checks.hpp"
#include "solid/relation.hpp"

namespace abut {

using namespace detail;

namespace {

// Whether the clearance is at most `reach`.
bool meshes_within(const PlacedSolid& a, const PlacedSolid& b, double reach) {
  return any_pair_within<3>(a, b, reach) || share_an_inside(a, b);
}

bool overlaps_by_more_than(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                           double depth) {
  const std::optional<Separation> found = separation_within(a, pose_a, b, pose_b, 0);
  if (!found || found->relation == BodyRelation::touching) return false;
  if (depth == 0) return true;
  return shortest_exit(a, pose_a, b, pose_b, {.enough = depth}).distance < -depth;
}

}  // namespace

Separation detail::mirrored(Separation found) {
  std::swap(found.point_a, found.point_b);
  std::swap(found.facet_a, found.facet_b);
  if (found.relation == BodyRelation::a_inside_b) {
    found.relation = BodyRelation::b_inside_a;
  } else if (found.relation == BodyRelation::b_inside_a) {
    found.relation = BodyRelation::a_inside_b;
  }
  return found;
}

std::optional<Separation> separation_within(BodyRef a, const Pose& pose_a, BodyRef b,
                                            const Pose& pose_b, double limit) {
  const StrictFloats strict;
  require_number(limit, "limit");
  if (limit < 0) return std::nullopt;
  if (a.cloud || b.cloud) {
    const std::optional<PairAnswer> found = answer_within(a, pose_a, b, pose_b, limit);
    return found ? std::optional(found->separation) : std::nullopt;
  }
  return dispatch(
      a, pose_a, b, pose_b,
      [&](const BodyView& first, const BodyView& second) {
        const Proximity found = proximity_of(first, second);
        return clearance_of(found) > limit ? std::nullopt
                                           : std::optional(separation_of(first, second, found));
      },
      [&](const MeshAndShape& pair) { return pair.separation(limit); },
      [&](const PlacedSolid& first, const PlacedSolid& second) {
        return separation_of(first, second, limit);
      });
}

Separation separation(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  return separation_within(a, pose_a, b, pose_b, infinity)
      .value_or(Separation{.clearance = infinity, .distance = infinity});
}

bool collides(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  if (a.cloud || b.cloud) return holds_for_a_ball<collides>(a, pose_a, b, pose_b, 0);
  return dispatch(
      a, pose_a, b, pose_b,
      [](const BodyView& first, const BodyView& second) {
        return compare_distance(first, second, 0) <= 0;
      },
      [](const MeshAndShape& pair) { return pair.collide(); },
      [](const PlacedSolid& first, const PlacedSolid& second) {
        return meshes_within(first, second, 0);
      });
}

bool closer_than(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b, double limit) {
  if (!std::isfinite(limit)) {
    require_number(limit, "limit");
    return limit > 0;
  }
  if (a.cloud || b.cloud) {
    if (limit >= 0) return holds_for_a_ball<closer_than>(a, pose_a, b, pose_b, limit, limit);
    const StrictFloats strict;
    const auto members = nearest_members({a, pose_a}, {b, pose_b}, 0);
    if (!members) return false;
    const auto& [p, q] = *members;
    return closer_than(p.body, p.pose, q.body, q.pose, limit);
  }
  if (a.mesh || b.mesh) {
    const StrictFloats strict;
    if (limit <= 0) return overlaps_by_more_than(a, pose_a, b, pose_b, -limit);
  }
  return dispatch(
      a, pose_a, b, pose_b,
      [&](const BodyView& first, const BodyView& second) {
        return compare_distance(first, second, limit) < 0;
      },
      [&](const MeshAndShape& pair) {
        return pair.nearest_facet(reach_below(limit, "limit"), true).is_found() || pair.collide();
      },
      [&](const PlacedSolid& first, const PlacedSolid& second) {
        return meshes_within(first, second, reach_below(limit, "limit"));
      });
}

std::vector<Separation> separation_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                         std::span<const Pose> poses_b, Threads threads) {
  return pair_batch<separation>(a, poses_a, b, poses_b, threads);
}

std::vector<std::optional<Separation>> separation_within_batch(BodyRef a,
                                                               std::span<const Pose> poses_a,
                                                               BodyRef b,
                                                               std::span<const Pose> poses_b,
                                                               double limit, Threads threads) {
  return pair_batch<separation_within>(a, poses_a, b, poses_b, threads, limit);
}

std::vector<bool> collides_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                 std::span<const Pose> poses_b, Threads threads) {
  return pair_batch<collides>(a, poses_a, b, poses_b, threads);
}

std::vector<bool> closer_than_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                    std::span<const Pose> poses_b, double limit, Threads threads) {
  return pair_batch<closer_than>(a, poses_a, b, poses_b, threads, limit);
}

}  // namespace abut
