#include "abut/batches.hpp"

#include "abut/proximity.hpp"
#include "runtime/parallel.hpp"

namespace abut {
namespace {

// Queries that a thread takes at a time: enough to hide the cost of handing them over.
constexpr std::size_t quick_grain = 16;
constexpr std::size_t slow_grain = 1;

/// `query(a, pose_a, b, pose_b)` for each pair of poses.
template <class A, class B, class Placement, class Query>
auto map_pair(const A& a, std::span<const Placement> poses_a, const B& b,
              std::span<const Placement> poses_b, std::size_t grain, Threads threads,
              const Query& query) {
  const auto at = [&](const Placement& p, const Placement& q) { return query(a, p, b, q); };
  return detail::map_poses<decltype(at(poses_a[0], poses_b[0]))>(poses_a, poses_b, grain, threads,
                                                                 at);
}

template <class Straight>
std::vector<std::optional<Crossing>> crossings_of(std::span<const Straight> lines,
                                                  const Shape& shape, const Pose& pose,
                                                  Threads threads) {
  return detail::map_indices<std::optional<Crossing>>(
      lines.size(), quick_grain, threads,
      [&](std::size_t i) { return crossing(lines[i], shape, pose); });
}

}  // namespace

std::vector<Manifold> manifold_batch(const Shape& a, std::span<const Pose> poses_a, const Shape& b,
                                     std::span<const Pose> poses_b, double margin,
                                     Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads, [&](const auto&... pair) {
    return manifold(pair..., proximity(pair...), margin);
  });
}

std::vector<std::optional<PatchContact>> patch_contact_batch(const Shape& a,
                                                             std::span<const Pose> poses_a,
                                                             const FlatPatch& b,
                                                             std::span<const Pose> poses_b,
                                                             Threads threads) {
  return map_pair(a, poses_a, b, poses_b, slow_grain, threads,
                  [](const auto&... pair) { return patch_contact(pair...); });
}

std::vector<BoundedDistance> gjk_distance_batch(const Support& a, std::span<const Pose> poses_a,
                                                const Support& b, std::span<const Pose> poses_b,
                                                const GjkOptions& options, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [&](const auto&... pair) { return gjk_distance(pair..., options); });
}

std::vector<BoundedDistance> gjk_signed_distance_batch(const Support& a,
                                                       std::span<const Pose> poses_a,
                                                       const Support& b,
                                                       std::span<const Pose> poses_b,
                                                       const GjkOptions& options, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [&](const auto&... pair) { return gjk_signed_distance(pair..., options); });
}

std::vector<FirstContact> first_contact_batch(const Body& a, std::span<const Motion> motions_a,
                                              const Body& b, std::span<const Motion> motions_b,
                                              const SweepOptions& options, Threads threads) {
  return map_pair(a, motions_a, b, motions_b, slow_grain, threads,
                  [&](const auto&... pair) { return first_contact(pair..., options); });
}

std::vector<bool> moves_into_batch(const Body& a, std::span<const Motion> motions_a, const Body& b,
                                   std::span<const Motion> motions_b, Threads threads) {
  return map_pair(a, motions_a, b, motions_b, slow_grain, threads, moves_into);
}

std::vector<CurveDistance> distance_batch(const Curve& a, std::span<const Pose2> poses_a,
                                          const Curve& b, std::span<const Pose2> poses_b,
                                          Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [](const auto&... pair) { return distance(pair...); });
}

std::vector<std::optional<CurveDistance>> distance_below_batch(const Curve& a,
                                                               std::span<const Pose2> poses_a,
                                                               const Curve& b,
                                                               std::span<const Pose2> poses_b,
                                                               double cutoff, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [&](const auto&... pair) { return distance_below(pair..., cutoff); });
}

std::vector<bool> closer_than_batch(const Curve& a, std::span<const Pose2> poses_a, const Curve& b,
                                    std::span<const Pose2> poses_b, double limit, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [&](const auto&... pair) { return closer_than(pair..., limit); });
}

std::vector<bool> intersects_batch(const Curve& a, std::span<const Pose2> poses_a, const Curve& b,
                                   std::span<const Pose2> poses_b, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [](const auto&... pair) { return intersects(pair...); });
}

std::vector<std::optional<Crossing>> crossing_batch(std::span<const Line> lines, const Shape& shape,
                                                    const Pose& pose, Threads threads) {
  return crossings_of(lines, shape, pose, threads);
}

std::vector<std::optional<Crossing>> crossing_batch(std::span<const Ray> rays, const Shape& shape,
                                                    const Pose& pose, Threads threads) {
  return crossings_of(rays, shape, pose, threads);
}

std::vector<std::optional<Crossing>> crossing_batch(std::span<const Segment> segments,
                                                    const Shape& shape, const Pose& pose,
                                                    Threads threads) {
  return crossings_of(segments, shape, pose, threads);
}

namespace fixed {

std::vector<Contact> contact_batch(const Shape& a, std::span<const Pose> poses_a, const Shape& b,
                                   std::span<const Pose> poses_b, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [](const auto&... pair) { return contact(pair...); });
}

std::vector<Manifold> manifold_batch(const Shape& a, std::span<const Pose> poses_a, const Shape& b,
                                     std::span<const Pose> poses_b, Threads threads) {
  return map_pair(a, poses_a, b, poses_b, quick_grain, threads,
                  [](const auto&... pair) { return manifold(pair...); });
}

std::vector<std::optional<PatchContact>> patch_contact_batch(const Shape& a,
                                                             std::span<const Pose> poses_a,
                                                             const FlatPatch& b,
                                                             std::span<const Pose> poses_b,
                                                             Threads threads) {
  return map_pair(a, poses_a, b, poses_b, slow_grain, threads,
                  [](const auto&... pair) { return patch_contact(pair...); });
}

std::vector<std::optional<Contact>> support_contact_batch(const Shape& a,
                                                          std::span<const Pose> poses_a,
                                                          const Vec3& direction, const Triangle& b,
                                                          std::span<const Pose> poses_b,
                                                          Threads threads) {
  return detail::map_poses<std::optional<Contact>>(
      poses_a, poses_b, quick_grain, threads,
      [&](const Pose& p, const Pose& q) { return support_contact(a, p, direction, b, q); });
}

}  // namespace fixed
}  // namespace abut
