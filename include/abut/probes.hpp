#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/lines.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/threads.hpp"

// Points and rays against a body, all in the world frame. A coordinate that is not finite or is
// beyond `max_coordinate`, and a zero direction, throw InvalidInput.
namespace abut {

enum class Location : std::uint8_t {
  outside,
  on_surface,
  inside,
  /// The point is just where the inside of an open mesh ends, as in the plane of a flat hole.
  unknown,
};

/// Exact, but for an open mesh an estimate. A point on a buried wall is inside.
[[nodiscard]] ABUT_API Location locate(BodyRef body, const Pose& pose, const Vec3& point);

struct SurfacePoint {
  Location location = Location::outside;
  /// To the surface, of which buried walls are no part; negative if the location is `inside`.
  double signed_distance = 0;
  Vec3 closest;
  /// The first of the nearest facets. Zero for a shape.
  std::size_t facet = 0;
  /// The body is an open mesh, whose inside its winding number estimates.
  bool inside_estimated = false;

  friend bool operator==(const SurfacePoint&, const SurfacePoint&) = default;
};

[[nodiscard]] ABUT_API SurfacePoint closest_surface_point(BodyRef body, const Pose& pose,
                                                          const Vec3& point);

struct RayHit {
  /// The hit is at origin + t * direction.
  double t = 0;
  Vec3 point;
  /// Unit, and facing the ray. A ray that runs in the facet's plane gets its own opposite.
  Vec3 normal;
  /// The first of the facets with this `t`. Zero for a shape.
  std::size_t facet = 0;

  friend bool operator==(const RayHit&, const RayHit&) = default;
};

/// The first point of the surface on the ray, up to `max_t`. Whether there is one is exact, so no
/// ray slips between two facets. One that starts inside hits where it leaves.
[[nodiscard]] ABUT_API std::optional<RayHit> cast_ray(
    BodyRef body, const Pose& pose, const Ray& ray,
    double max_t = std::numeric_limits<double>::infinity());

// One answer for each point or ray, in order.

[[nodiscard]] ABUT_API std::vector<Location> locate_batch(BodyRef body, const Pose& pose,
                                                          std::span<const Vec3> points,
                                                          Threads threads = {});

[[nodiscard]] ABUT_API std::vector<SurfacePoint> closest_surface_point_batch(
    BodyRef body, const Pose& pose, std::span<const Vec3> points, Threads threads = {});

[[nodiscard]] ABUT_API std::vector<std::optional<RayHit>> cast_ray_batch(
    BodyRef body, const Pose& pose, std::span<const Ray> rays,
    double max_t = std::numeric_limits<double>::infinity(), Threads threads = {});

}  // namespace abut
