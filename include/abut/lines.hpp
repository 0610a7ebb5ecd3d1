#pragma once

#include <array>
#include <optional>
#include <variant>

#include "abut/closest_points.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

// The functions here throw InvalidInput if a coordinate is not finite or is beyond
// `max_coordinate`, or a direction is zero. A result beyond the range of doubles is infinite.
namespace abut {

/// The points origin + t * direction, for every t. The direction has any non-zero length.
struct Line {
  Vec3 origin;
  Vec3 direction;

  friend bool operator==(const Line&, const Line&) = default;
};

/// The same for t >= 0.
struct Ray {
  Vec3 origin;
  Vec3 direction;

  friend bool operator==(const Ray&, const Ray&) = default;
};

/// A filled tetrahedron. A flat one is the set that it spans.
struct Tetrahedron {
  std::array<Vec3, 4> points;

  friend bool operator==(const Tetrahedron&, const Tetrahedron&) = default;
};

using Primitive = std::variant<Vec3, Line, Ray, Segment, Triangle, Tetrahedron>;

/// Any two primitives, in either order. The distance is zero if and only if they share a point.
/// With a line or ray it is within 1e-12 of its own size.
[[nodiscard]] ABUT_API ClosestPoints closest_points(const Primitive& a, const Primitive& b);

/// Where a line passes through a shape's surface, in the world frame.
struct SurfaceHit {
  Vec3 point;
  /// Unit and outward. On an edge, it is that of one of the parts that meet there.
  Vec3 normal;

  friend bool operator==(const SurfaceHit&, const SurfaceHit&) = default;
};

/// The part of a line, ray or segment that is in a shape.
struct Crossing {
  /// Its range of t, each end within 1e-12 of its own size. A segment runs from 0 to 1.
  double from = 0;
  double to = 0;
  /// Empty if it is in the shape from its start, without coming in through the surface there.
  std::optional<SurfaceHit> entry;
  /// Empty if it never leaves.
  std::optional<SurfaceHit> exit;

  friend bool operator==(const Crossing&, const Crossing&) = default;
};

// Each is empty exactly when there is no common point: a graze counts. The line is in the world
// frame.

[[nodiscard]] ABUT_API std::optional<Crossing> crossing(const Line& line, const Shape& shape,
                                                        const Pose& pose = {});
[[nodiscard]] ABUT_API std::optional<Crossing> crossing(const Ray& ray, const Shape& shape,
                                                        const Pose& pose = {});
[[nodiscard]] ABUT_API std::optional<Crossing> crossing(const Segment& segment, const Shape& shape,
                                                        const Pose& pose = {});

}  // namespace abut
