// The queries that take a mesh as its facets alone.

#include "body/dispatch.hpp"

namespace abut {

using namespace detail;

namespace {

std::optional<MeshDistance> distance_within_reach(BodyRef a, const Pose& pose_a, BodyRef b,
                                                  const Pose& pose_b, double reach) {
  using Found = std::optional<MeshDistance>;
  if (a.cloud || b.cloud) {
    const StrictFloats strict;
    const auto members = nearest_members({a, pose_a}, {b, pose_b}, reach, MeshAs::facets);
    if (!members) return std::nullopt;
    const auto& [p, q] = *members;
    const Found found = distance_within_reach(p.body, p.pose, q.body, q.pose, reach);
    return found ? Found(with_ball_numbers(*found, p, q)) : std::nullopt;
  }
  return dispatch(
      a, pose_a, b, pose_b,
      [&](const BodyView& first, const BodyView& second) -> Found {
        Proximity found = proximity_of(first, second);
        const double gap = clearance_of(found);
        if (gap > reach) return std::nullopt;
        if (gap == 0) found.point_a = found.point_b = common_point(first, second, found);
        return MeshDistance{gap, gap == 0, 0, 0, found.point_a, found.point_b};
      },
      [&](const MeshAndShape& pair) {
        const ClosestPair nearest = pair.nearest_facet(reach);
        return nearest.is_found() ? Found(pair.distance_at(nearest)) : std::nullopt;
      },
      [&](const PlacedFacets<3>& first, const PlacedFacets<3>& second) {
        const ClosestPair nearest = closest_pair(first, second, reach);
        return nearest.is_found() ? Found(answer_at(nearest, first, second)) : std::nullopt;
      });
}

// Most queries end here, in less time than reading the floating-point modes takes. The allowance
// for rounding covers any of them.
[[gnu::flatten]] bool balls_may_meet(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                     const Pose& pose_b) {
  return may_reach(place(a, pose_a).placed, place(b, pose_b).placed, 0);
}

using DistanceQuery = MeshDistance (*)(BodyRef, const Pose&, BodyRef, const Pose&);
using MeetingQuery = bool (*)(BodyRef, const Pose&, BodyRef, const Pose&);

}  // namespace

MeshDistance detail::mirrored(MeshDistance found) {
  std::swap(found.point_a, found.point_b);
  std::swap(found.facet_a, found.facet_b);
  return found;
}

MeshDistance distance(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  return distance_within_reach(a, pose_a, b, pose_b, infinity).value_or(MeshDistance{infinity});
}

MeshDistance distance(BodyRef a, BodyRef b) { return distance(a, {}, b, {}); }

std::optional<MeshDistance> distance_below(BodyRef a, const Pose& pose_a, BodyRef b,
                                           const Pose& pose_b, double cutoff) {
  const StrictFloats strict;
  const double reach = reach_below(cutoff, "cutoff");
  return reach < 0 ? std::nullopt : distance_within_reach(a, pose_a, b, pose_b, reach);
}

bool intersects(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  if (a.mesh && b.mesh && !balls_may_meet(*a.mesh, pose_a, *b.mesh, pose_b)) return false;
  if (a.cloud || b.cloud)
    return holds_for_a_ball<MeetingQuery{intersects}>(a, pose_a, b, pose_b, 0);
  return dispatch(
      a, pose_a, b, pose_b,
      [](const BodyView& first, const BodyView& second) {
        return compare_distance(first, second, 0) <= 0;
      },
      [](const MeshAndShape& pair) { return pair.intersect(); },
      [](const PlacedFacets<3>& first, const PlacedFacets<3>& second) {
        return bounds_may_meet(first.placed, second.placed) && any_pair_within(first, second, 0);
      });
}

bool intersects(BodyRef a, BodyRef b) { return intersects(a, {}, b, {}); }

std::vector<MeshDistance> distance_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                         std::span<const Pose> poses_b, Threads threads) {
  return pair_batch<DistanceQuery{distance}>(a, poses_a, b, poses_b, threads);
}

std::vector<std::optional<MeshDistance>> distance_below_batch(BodyRef a,
                                                              std::span<const Pose> poses_a,
                                                              BodyRef b,
                                                              std::span<const Pose> poses_b,
                                                              double cutoff, Threads threads) {
  return pair_batch<distance_below>(a, poses_a, b, poses_b, threads, cutoff);
}

std::vector<bool> intersects_batch(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                                   std::span<const Pose> poses_b, Threads threads) {
  return pair_batch<MeetingQuery{intersects}>(a, poses_a, b, poses_b, threads);
}

}  // namespace abut
