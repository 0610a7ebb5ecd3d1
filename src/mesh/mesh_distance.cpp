#include "abut/mesh_distance.hpp"

#include "mesh/mesh_data.hpp"
#include "mesh/search_memory.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// Queries in one task: a distance takes tens of microseconds, a yes or no often far less.
constexpr std::size_t distance_grain = 1;
constexpr std::size_t verdict_grain = 8;

MeshDistance answer_at(const ClosestPair& pair, const PlacedFacets<3>& a,
                       const PlacedFacets<3>& b) {
  const ClosestPoints found = closest(a.corners(pair.facet_a), b.corners(pair.facet_b));
  return {found.distance, found.distance == 0, pair.facet_a,
          pair.facet_b,   found.point_a,       found.point_b};
}

// Most queries end here, in less time than reading the floating-point modes takes. The allowance
// for rounding covers any of them.
[[gnu::flatten]] bool balls_may_meet(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                     const Pose& pose_b) {
  return may_reach(place(a, pose_a).placed, place(b, pose_b).placed, 0);
}

[[gnu::noinline]] bool surfaces_meet(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                     const Pose& pose_b) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  return bounds_may_meet(first.placed, second.placed) && any_pair_within(first, second, 0);
}

}  // namespace

MeshDistance distance(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  return answer_at(closest_pair(first, second, infinity), first, second);
}

MeshDistance distance(const Mesh& a, const Mesh& b) { return distance(a, {}, b, {}); }

MeshDistance distance(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                      MeshWarmStart& warm) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  return answer_at(SearchMemory::of(warm).closest_pair(a, first, b, second), first, second);
}

MeshDistance brute_force_distance(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                  const Pose& pose_b, Threads threads) {
  return brute_force_distance(a, pose_a, b, pose_b, threads, {});
}

MeshDistance brute_force_distance(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                  const Pose& pose_b, Threads threads,
                                  const std::function<void(std::size_t)>& progress) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  return answer_at(closest_of_all_pairs(first, second, threads, progress), first, second);
}

std::optional<MeshDistance> distance_below(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                           const Pose& pose_b, double cutoff) {
  const StrictFloats strict;
  const PlacedFacets first = place(a, pose_a);
  const PlacedFacets second = place(b, pose_b);
  const ClosestPair pair = closest_pair(first, second, reach_below(cutoff));
  if (!pair.is_found()) return std::nullopt;
  return answer_at(pair, first, second);
}

bool closer_than(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                 double limit) {
  const StrictFloats strict;
  return any_pair_within(place(a, pose_a), place(b, pose_b), reach_below(limit));
}

bool intersects(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b) {
  return balls_may_meet(a, pose_a, b, pose_b) && surfaces_meet(a, pose_a, b, pose_b);
}

bool intersects(const Mesh& a, const Mesh& b) { return intersects(a, {}, b, {}); }

std::vector<MeshDistance> distance_batch(const Mesh& a, std::span<const Pose> poses_a,
                                         const Mesh& b, std::span<const Pose> poses_b,
                                         Threads threads) {
  return map_poses<MeshDistance>(
      poses_a, poses_b, distance_grain, threads,
      [&](const Pose& p, const Pose& q) { return distance(a, p, b, q); });
}

std::vector<std::optional<MeshDistance>> distance_below_batch(const Mesh& a,
                                                              std::span<const Pose> poses_a,
                                                              const Mesh& b,
                                                              std::span<const Pose> poses_b,
                                                              double cutoff, Threads threads) {
  return map_poses<std::optional<MeshDistance>>(
      poses_a, poses_b, distance_grain, threads,
      [&](const Pose& p, const Pose& q) { return distance_below(a, p, b, q, cutoff); });
}

std::vector<bool> closer_than_batch(const Mesh& a, std::span<const Pose> poses_a, const Mesh& b,
                                    std::span<const Pose> poses_b, double limit, Threads threads) {
  return test_poses(poses_a, poses_b, verdict_grain, threads,
                    [&](const Pose& p, const Pose& q) { return closer_than(a, p, b, q, limit); });
}

std::vector<bool> intersects_batch(const Mesh& a, std::span<const Pose> poses_a, const Mesh& b,
                                   std::span<const Pose> poses_b, Threads threads) {
  return test_poses(poses_a, poses_b, verdict_grain, threads,
                    [&](const Pose& p, const Pose& q) { return intersects(a, p, b, q); });
}

}  // namespace abut
