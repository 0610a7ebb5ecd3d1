#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/curve.hpp"
#include "abut/export.hpp"
#include "abut/field.hpp"
#include "abut/probes.hpp"
#include "abut/sweep.hpp"
#include "abut/threads.hpp"

// Curves as bodies in the plane. A curve's inside is the union of what its closed loops wind round.
// A loop that lies wholly in another and runs the other way is a hole in it. An open loop has no
// inside, unless it ends where it starts. All points are in the world frame.
namespace abut {

/// Exact. A point on a buried segment is inside. Throws InvalidInput for a coordinate that is not
/// finite or is beyond `max_coordinate`.
[[nodiscard]] ABUT_API Location locate(const Curve& curve, const Pose2& pose, const Vec2& point);

struct CurvePoint {
  Location location = Location::outside;
  /// To the boundary, of which buried segments are no part; negative if the location is `inside`.
  double signed_distance = 0;
  Vec2 closest;
  /// The first of the nearest segments.
  std::size_t segment = 0;

  friend bool operator==(const CurvePoint&, const CurvePoint&) = default;
};

[[nodiscard]] ABUT_API CurvePoint closest_surface_point(const Curve& curve, const Pose2& pose,
                                                        const Vec2& point);

/// Whether the curves intersect, or a loop of one is inside the other. Exact.
[[nodiscard]] ABUT_API bool collides(const Curve& a, const Pose2& pose_a, const Curve& b,
                                     const Pose2& pose_b);

struct CloseCurves {
  /// The two curves or loops, `a` < `b`.
  std::size_t a = 0;
  std::size_t b = 0;
  CurveDistance closest;

  friend bool operator==(const CloseCurves&, const CloseCurves&) = default;
};

/// The pairs of curves whose lines are closer than `cutoff`, ordered by (a, b). Throws InvalidInput
/// unless there is a pose for each curve, and for a cutoff that is NaN.
[[nodiscard]] ABUT_API std::vector<CloseCurves> close_pairs(std::span<const Curve> curves,
                                                            std::span<const Pose2> poses,
                                                            double cutoff, Threads threads = {});

/// The same for the loops of one curve. Segments are counted in `curve`.
[[nodiscard]] ABUT_API std::vector<CloseCurves> close_pairs(const Curve& curve, double cutoff,
                                                            Threads threads = {});

/// A Motion in the plane. A half turn goes anticlockwise.
struct Motion2 {
  Pose2 from;
  Pose2 to;

  friend bool operator==(const Motion2&, const Motion2&) = default;
};

/// Rounded, but exactly `from` at 0 and `to` at 1. Throws InvalidInput for a time outside [0, 1].
[[nodiscard]] ABUT_API Pose2 pose_at(const Motion2& motion, double time);

/// A FirstContact in the plane, with segments for facets.
struct CurveContact {
  SweepOutcome outcome = SweepOutcome::clear;
  double time = 1;
  Vec2 point_a;
  Vec2 point_b;
  Vec2 normal;
  std::size_t segment_a = 0;
  std::size_t segment_b = 0;
  double tolerance = 0;
  std::size_t steps = 0;

  friend bool operator==(const CurveContact&, const CurveContact&) = default;
};

/// When two moving curves first collide, with the promises and errors of the sweep of two bodies.
[[nodiscard]] ABUT_API CurveContact first_contact(const Curve& a, const Motion2& motion_a,
                                                  const Curve& b, const Motion2& motion_b,
                                                  const SweepOptions& options = {});

// The grids of abut/field.hpp, with the same promises. Nothing of a Grid's third axis is read.

ABUT_API void signed_distance_grid(const Curve& curve, const Pose2& pose, const Grid& grid,
                                   double band, std::span<double> values, Threads threads = {});
ABUT_API void inside_grid(const Curve& curve, const Pose2& pose, const Grid& grid,
                          std::span<std::uint8_t> mask, Threads threads = {});

/// As for a scene, with a pose for each curve. The ids count in `curves`.
ABUT_API void signed_distance_grid(std::span<const Curve> curves, std::span<const Pose2> poses,
                                   const Grid& grid, double band, std::span<double> values,
                                   std::span<std::int32_t> ids = {}, Threads threads = {});
ABUT_API void inside_grid(std::span<const Curve> curves, std::span<const Pose2> poses,
                          const Grid& grid, std::span<std::uint8_t> mask,
                          std::span<std::int32_t> ids = {}, Threads threads = {});

// One answer for each point, or each pair of poses or motions. A list of one serves all pairs.

[[nodiscard]] ABUT_API std::vector<Location> locate_batch(const Curve& curve, const Pose2& pose,
                                                          std::span<const Vec2> points,
                                                          Threads threads = {});

[[nodiscard]] ABUT_API std::vector<CurvePoint> closest_surface_point_batch(
    const Curve& curve, const Pose2& pose, std::span<const Vec2> points, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<bool> collides_batch(const Curve& a,
                                                        std::span<const Pose2> poses_a,
                                                        const Curve& b,
                                                        std::span<const Pose2> poses_b,
                                                        Threads threads = {});

[[nodiscard]] ABUT_API std::vector<CurveContact> first_contact_batch(
    const Curve& a, std::span<const Motion2> motions_a, const Curve& b,
    std::span<const Motion2> motions_b, const SweepOptions& options = {}, Threads threads = {});

}  // namespace abut
