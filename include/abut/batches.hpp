#pragma once

#include <optional>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/curve.hpp"
#include "abut/export.hpp"
#include "abut/fixed_manifold.hpp"
#include "abut/flat_patch.hpp"
#include "abut/gjk.hpp"
#include "abut/lines.hpp"
#include "abut/manifold.hpp"
#include "abut/proximity.hpp"
#include "abut/sweep.hpp"
#include "abut/threads.hpp"

// `x_batch` gives the answer of `x` for each pair of poses, in order. A list of one pose serves
// every query; otherwise lists of different lengths throw InvalidInput.
namespace abut {

/// `proximity_batch` into your own array, on the calling thread. Throws InvalidInput unless there
/// is an answer for each query.
ABUT_API void proximity_into(BodyRef a, std::span<const Pose> poses_a, BodyRef b,
                             std::span<const Pose> poses_b, std::span<Proximity> answers);

/// Each is the manifold of `proximity` at those poses.
[[nodiscard]] ABUT_API std::vector<Manifold> manifold_batch(
    const Shape& a, std::span<const Pose> poses_a, const Shape& b, std::span<const Pose> poses_b,
    double margin = 0, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<PatchContact>> patch_contact_batch(
    const Shape& a, std::span<const Pose> poses_a, const FlatPatch& b,
    std::span<const Pose> poses_b, Threads threads = {});

/// Your support functions are called from several threads at once.
[[nodiscard]] ABUT_API std::vector<BoundedDistance> gjk_distance_batch(
    const Support& a, std::span<const Pose> poses_a, const Support& b,
    std::span<const Pose> poses_b, const GjkOptions& options = {}, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<BoundedDistance> gjk_signed_distance_batch(
    const Support& a, std::span<const Pose> poses_a, const Support& b,
    std::span<const Pose> poses_b, const GjkOptions& options = {}, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<FirstContact> first_contact_batch(
    const Body& a, std::span<const Motion> motions_a, const Body& b,
    std::span<const Motion> motions_b, const SweepOptions& options = {}, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> moves_into_batch(const Body& a,
                                                          std::span<const Motion> motions_a,
                                                          const Body& b,
                                                          std::span<const Motion> motions_b,
                                                          Threads threads = {});

[[nodiscard]] ABUT_API std::vector<CurveDistance> distance_batch(const Curve& a,
                                                                 std::span<const Pose2> poses_a,
                                                                 const Curve& b,
                                                                 std::span<const Pose2> poses_b,
                                                                 Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<CurveDistance>> distance_below_batch(
    const Curve& a, std::span<const Pose2> poses_a, const Curve& b, std::span<const Pose2> poses_b,
    double cutoff, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> closer_than_batch(const Curve& a,
                                                           std::span<const Pose2> poses_a,
                                                           const Curve& b,
                                                           std::span<const Pose2> poses_b,
                                                           double limit, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> intersects_batch(const Curve& a,
                                                          std::span<const Pose2> poses_a,
                                                          const Curve& b,
                                                          std::span<const Pose2> poses_b,
                                                          Threads threads = {});

// One answer for each line, ray or segment.

[[nodiscard]] ABUT_API std::vector<std::optional<Crossing>> crossing_batch(
    std::span<const Line> lines, const Shape& shape, const Pose& pose = {}, Threads threads = {});
[[nodiscard]] ABUT_API std::vector<std::optional<Crossing>> crossing_batch(
    std::span<const Ray> rays, const Shape& shape, const Pose& pose = {}, Threads threads = {});
[[nodiscard]] ABUT_API std::vector<std::optional<Crossing>> crossing_batch(
    std::span<const Segment> segments, const Shape& shape, const Pose& pose = {},
    Threads threads = {});

namespace fixed {

[[nodiscard]] ABUT_API std::vector<Contact> contact_batch(const Shape& a,
                                                          std::span<const Pose> poses_a,
                                                          const Shape& b,
                                                          std::span<const Pose> poses_b,
                                                          Threads threads = {});

[[nodiscard]] ABUT_API std::vector<Manifold> manifold_batch(const Shape& a,
                                                            std::span<const Pose> poses_a,
                                                            const Shape& b,
                                                            std::span<const Pose> poses_b,
                                                            Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<PatchContact>> patch_contact_batch(
    const Shape& a, std::span<const Pose> poses_a, const FlatPatch& b,
    std::span<const Pose> poses_b, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<Contact>> support_contact_batch(
    const Shape& a, std::span<const Pose> poses_a, const Vec3& direction, const Triangle& b,
    std::span<const Pose> poses_b, Threads threads = {});

}  // namespace fixed
}  // namespace abut
