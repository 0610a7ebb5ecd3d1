#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"

namespace abut {

namespace detail {
struct CurveData;
}

/// A polyline. Segment i joins points i and i + 1, and a closed loop's last one returns to point 0.
/// A loop of one point has one segment, of length zero.
struct Loop {
  std::vector<Vec2> points;
  bool closed = true;

  friend bool operator==(const Loop&, const Loop&) = default;
};

/// A set of polylines in the plane: the 2-D twin of Mesh, and immutable like it.
/// Segments are counted from 0, loop after loop.
class ABUT_API Curve {
 public:
  /// Throws InvalidInput if there is no loop, a loop has no point, or a coordinate is not finite
  /// or is beyond `max_coordinate`.
  explicit Curve(std::vector<Loop> loops);

  // Without move operations, no curve is ever left empty.
  Curve(const Curve&) = default;
  Curve& operator=(const Curve&) = default;

  [[nodiscard]] std::span<const Loop> loops() const noexcept;
  [[nodiscard]] std::size_t segment_count() const noexcept;

  /// A segment's ends. Throws InvalidInput if there is no such segment.
  [[nodiscard]] std::array<Vec2, 2> segment(std::size_t index) const;

  [[nodiscard]] Vec2 bounds_min() const noexcept;
  [[nodiscard]] Vec2 bounds_max() const noexcept;
  [[nodiscard]] double length() const;

  /// A curve of the points that `pose.to_world` gives.
  [[nodiscard]] Curve moved(const Pose2& pose) const;

 private:
  friend struct detail::CurveData;
  std::shared_ptr<const detail::CurveData> data_;
};

/// The closest pair of segments of two curves. Among equally close pairs it is the one with the
/// smallest (segment_a, segment_b).
struct CurveDistance {
  /// Zero if and only if the curves intersect.
  double distance = 0;
  /// Whether the curves share a point. Exact.
  bool intersecting = false;
  std::size_t segment_a = 0;
  std::size_t segment_b = 0;
  /// The closest points, in the world frame. When the curves intersect, both are one common point.
  Vec2 point_a;
  Vec2 point_b;

  friend bool operator==(const CurveDistance&, const CurveDistance&) = default;
};

/// The distance between two curves. The same bits as `brute_force_distance`, and as the query on
/// `a.moved(pose_a)` and `b.moved(pose_b)`.
[[nodiscard]] ABUT_API CurveDistance distance(const Curve& a, const Pose2& pose_a, const Curve& b,
                                              const Pose2& pose_b);
[[nodiscard]] ABUT_API CurveDistance distance(const Curve& a, const Curve& b);

/// The same answer from a loop over all pairs of segments.
[[nodiscard]] ABUT_API CurveDistance brute_force_distance(const Curve& a, const Pose2& pose_a,
                                                          const Curve& b, const Pose2& pose_b);

/// The answer of `distance` if its distance is less than `cutoff`.
[[nodiscard]] ABUT_API std::optional<CurveDistance> distance_below(
    const Curve& a, const Pose2& pose_a, const Curve& b, const Pose2& pose_b, double cutoff);

/// Whether `distance(...).distance < limit`.
[[nodiscard]] ABUT_API bool closer_than(const Curve& a, const Pose2& pose_a, const Curve& b,
                                        const Pose2& pose_b, double limit);

/// Whether the curves share a point. Exact. A loop wholly inside another shares none.
[[nodiscard]] ABUT_API bool intersects(const Curve& a, const Pose2& pose_a, const Curve& b,
                                       const Pose2& pose_b);
[[nodiscard]] ABUT_API bool intersects(const Curve& a, const Curve& b);

}  // namespace abut
