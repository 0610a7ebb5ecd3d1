#include "abut/proximity.hpp"

#include <cmath>

#include "abut/error.hpp"
#include "convex/query.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace {

using detail::BodyView;

/// Some tens of microseconds of work, which hides the cost of handing it to a thread.
constexpr std::size_t batch_grain = 128;

void require_limit(double limit) {
  if (std::isnan(limit)) throw InvalidInput("limit", "must be a number, not NaN");
}

bool is_closer(const BodyView& a, const BodyView& b, double limit) {
  if (std::isinf(limit)) return limit > 0;
  return detail::compare_distance(a, b, limit) < 0;
}

}  // namespace

Proximity proximity(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  const detail::StrictFloats strict;
  return detail::proximity_of({a, pose_a}, {b, pose_b});
}

bool intersects(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  const detail::StrictFloats strict;
  return detail::compare_distance({a, pose_a}, {b, pose_b}, 0) <= 0;
}

bool closer_than(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                 double limit) {
  const detail::StrictFloats strict;
  require_limit(limit);
  return is_closer({a, pose_a}, {b, pose_b}, limit);
}

std::optional<NearestPoints> nearest_points(const Shape& a, const Pose& pose_a, const Shape& b,
                                            const Pose& pose_b) {
  const detail::StrictFloats strict;
  return detail::nearest_points_of({a, pose_a}, {b, pose_b});
}

std::vector<Proximity> proximity_batch(const Shape& a, std::span<const Pose> poses_a,
                                       const Shape& b, std::span<const Pose> poses_b,
                                       Threads threads) {
  return detail::map_poses<Proximity>(poses_a, poses_b, batch_grain, threads,
                                      [&](const Pose& p, const Pose& q) {
                                        return detail::proximity_of({a, p}, {b, q});
                                      });
}

std::vector<bool> intersects_batch(const Shape& a, std::span<const Pose> poses_a, const Shape& b,
                                   std::span<const Pose> poses_b, Threads threads) {
  return detail::test_poses(poses_a, poses_b, batch_grain, threads,
                            [&](const Pose& p, const Pose& q) {
                              return detail::compare_distance({a, p}, {b, q}, 0) <= 0;
                            });
}

std::vector<bool> closer_than_batch(const Shape& a, std::span<const Pose> poses_a, const Shape& b,
                                    std::span<const Pose> poses_b, double limit, Threads threads) {
  require_limit(limit);
  return detail::test_poses(poses_a, poses_b, batch_grain, threads,
                            [&](const Pose& p, const Pose& q) {
                              return is_closer({a, p}, {b, q}, limit);
                            });
}

std::vector<std::optional<NearestPoints>> nearest_points_batch(const Shape& a,
                                                               std::span<const Pose> poses_a,
                                                               const Shape& b,
                                                               std::span<const Pose> poses_b,
                                                               Threads threads) {
  return detail::map_poses<std::optional<NearestPoints>>(
      poses_a, poses_b, batch_grain, threads, [&](const Pose& p, const Pose& q) {
        return detail::nearest_points_of({a, p}, {b, q});
      });
}

}  // namespace abut
