#include "abut/proximity.hpp"
#include "convex/query.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

std::optional<NearestPoints> nearest_points(const Shape& a, const Pose& pose_a, const Shape& b,
                                            const Pose& pose_b) {
  const detail::StrictFloats strict;
  return detail::nearest_points_of({a, pose_a}, {b, pose_b});
}

std::vector<std::optional<NearestPoints>> nearest_points_batch(const Shape& a,
                                                               std::span<const Pose> poses_a,
                                                               const Shape& b,
                                                               std::span<const Pose> poses_b,
                                                               Threads threads) {
  constexpr std::size_t grain = 128;
  return detail::map_poses<std::optional<NearestPoints>>(
      poses_a, poses_b, grain, threads, [&](const Pose& p, const Pose& q) {
        return detail::nearest_points_of({a, p}, {b, q});
      });
}

}  // namespace abut
