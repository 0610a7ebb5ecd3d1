#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/fixed_body.hpp"
#include "abut/threads.hpp"

// Rays, and shapes that move in a straight line, in Q32.32.
namespace abut::fixed {

/// The points origin + t * direction, for t >= 0. The direction need not be unit.
struct Ray {
  Vec3 origin;
  Vec3 direction;

  friend bool operator==(const Ray&, const Ray&) = default;
};

/// Each number is the exact one, rounded once to nearest-even and saturated.
struct RayHit {
  Fixed64 t;
  Vec3 point;
  /// Unit, and facing the ray. A ray that starts on a shape and does not enter it, or that runs
  /// in a facet's plane, gets its own opposite.
  Vec3 normal;
  /// The first of the facets with this exact `t`. Zero for a shape.
  std::size_t facet = 0;
  /// The body's id in a scene, the first of equals. Otherwise zero.
  std::size_t body = 0;
  /// The exact `t` is above `Fixed64::max()`. The point is still right.
  bool t_is_clamped = false;

  friend bool operator==(const RayHit&, const RayHit&) = default;
};

/// The first point of the surface on the ray, if its exact `t` is at most `max_t`. Whether there is
/// one is exact, so no ray slips between two facets. One that starts inside hits where it leaves.
/// Throws InvalidInput if the direction is zero.
[[nodiscard]] ABUT_API std::optional<RayHit> cast_ray(BodyRef body, const Pose& pose,
                                                      const Ray& ray,
                                                      std::optional<Fixed64> max_t = {});

/// One answer for each ray, in order.
[[nodiscard]] ABUT_API std::vector<std::optional<RayHit>> cast_ray_batch(
    BodyRef body, const Pose& pose, std::span<const Ray> rays, std::optional<Fixed64> max_t = {},
    Threads threads = {});

struct ShapeHit {
  /// The share of the move that is free, from 0 to 1: the exact one, rounded down.
  Fixed64 t;
  /// Where to put the shape: its position + t * move, rounded, or a little short of that if the
  /// rounding would make it overlap.
  Vec3 position;
  /// Where the shape meets the body, and the unit normal from there toward the shape. They are
  /// taken within one raw unit of `t`.
  Vec3 point;
  Vec3 normal;
  /// The facet that holds the point. Zero for a shape.
  std::size_t facet = 0;
  /// The body's id in a scene. Otherwise zero.
  std::size_t body = 0;
  /// The shape overlaps the body before it moves. Then `t` is zero, and the point and normal are
  /// those of `proximity`.
  bool starts_in_overlap = false;

  friend bool operator==(const ShapeHit&, const ShapeHit&) = default;
};

/// How far a shape can go along `move`, without turning, before it runs into a body. Nothing is
/// passed through, however thin. Touching does not stop a shape that has a volume, so one that
/// rests on a floor can move along it or off it. A point, a segment or a flat shape stops at a
/// touch.
/// Throws InvalidInput if the move ends outside the range.
[[nodiscard]] ABUT_API std::optional<ShapeHit> cast_shape(const Shape& shape, const Pose& pose,
                                                          const Vec3& move, BodyRef body,
                                                          const Pose& body_pose);

/// One answer for each pose and move. A list of one serves them all; otherwise lists of different
/// lengths throw InvalidInput.
[[nodiscard]] ABUT_API std::vector<std::optional<ShapeHit>> cast_shape_batch(
    const Shape& shape, std::span<const Pose> poses, std::span<const Vec3> moves, BodyRef body,
    const Pose& body_pose, Threads threads = {});

}  // namespace abut::fixed
