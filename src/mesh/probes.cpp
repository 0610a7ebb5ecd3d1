#include "abut/probes.hpp"

#include "convex/query.hpp"
#include "math/checks.hpp"
#include "mesh/mesh_shape.hpp"
#include "mesh/solid.hpp"
#include "predicate/ray_triangle.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/ray_search.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr std::size_t probe_grain = 32;

// Bad input is refused beforehand, so that the error is the first one on any number of threads.
template <class Answer, class Probe, class Query>
std::vector<Answer> map_probes(std::span<const Probe> probes, Threads threads, const Query& query) {
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if constexpr (std::is_same_v<Probe, Ray>) {
      const auto& [origin, direction] = probes[i];
      if (is_coordinate(origin) && is_coordinate(direction) && direction != Vec3{}) continue;
      require_coordinate(origin, indexed("rays", i));
      require_coordinate(direction, indexed("rays", i));
      require_direction(direction, indexed("rays", i));
    } else if (!is_coordinate(probes[i])) {
      require_coordinate(probes[i], indexed("points", i));
    }
  }
  std::vector<Answer> answers(probes.size());
  parallel_for(probes.size(), probe_grain, threads,
               [&](std::size_t i) { answers[i] = query(probes[i]); });
  return answers;
}

}  // namespace

Location locate(const Body& body, const Pose& pose, const Vec3& point) {
  const StrictFloats strict;
  require_coordinate(point, "point");
  if (body.mesh()) return PlacedSolid(body, pose).locate(point);
  return surface_point_of({*body.shape(), pose}, point).location;
}

SurfacePoint closest_surface_point(const Body& body, const Pose& pose, const Vec3& point) {
  const StrictFloats strict;
  require_coordinate(point, "point");
  if (body.shape()) return surface_point_of({*body.shape(), pose}, point);
  const PlacedSolid solid(body, pose);
  const std::uint32_t facet = solid.nearest_facet(point, infinity).facet_a;
  const ClosestPoints found = closest(Corners<1>{point}, solid.corners(facet));
  const Location location = solid.locate(point);
  return {location, location == Location::inside ? -found.distance : found.distance, found.point_b,
          facet};
}

std::optional<RayHit> cast_ray(const Mesh& mesh, const Pose& pose, const Ray& ray, double max_t) {
  const StrictFloats strict;
  require_coordinate(ray.origin, "origin");
  require_coordinate(ray.direction, "direction");
  require_direction(ray.direction, "direction");
  const PlacedFacets facets = place(mesh, pose);
  const Vec3 unit = normalized(ray.direction);
  // Enough for the error in t, and for its underflow.
  const auto length_to = [&](double t) {
    return (t + 0x1p-1000) * (safe_norm(ray.direction) * (1 + 0x1p-30) + 0x1p-1070);
  };

  RayHit best = {.t = max_t, .facet = max_facets};
  double length = length_to(max_t);
  const auto visit = [&](std::uint32_t facet) {
    const std::optional<RayMeeting> met =
        first_meeting(ray.origin, ray.direction, {facets.corners(facet)});
    if (!met || !(std::pair(met->t, std::size_t{facet}) < std::pair(best.t, best.facet))) return;
    best = {.t = met->t, .normal = met->normal, .facet = facet};
    length = length_to(best.t);
  };
  search_ray(facets.placed, ray.origin, unit, length, std::cref(visit));
  if (best.facet == max_facets) return std::nullopt;

  const Bounds box = bounds_of(facets.corners(best.facet));
  const Vec3 reached = std::isinf(best.t) ? centre(box) : ray.origin + best.t * ray.direction;
  best.point = min(max(reached, box.min), box.max);
  const Vec3 normal = normalized(best.normal == Vec3{} ? unit : best.normal);
  best.normal = without_negative_zero(dot(normal, unit) > 0 ? -normal : normal);
  return best;
}

std::vector<Location> locate_batch(const Body& body, const Pose& pose, std::span<const Vec3> points,
                                   Threads threads) {
  return map_probes<Location>(points, threads,
                              [&](const Vec3& point) { return locate(body, pose, point); });
}

std::vector<SurfacePoint> closest_surface_point_batch(const Body& body, const Pose& pose,
                                                      std::span<const Vec3> points,
                                                      Threads threads) {
  return map_probes<SurfacePoint>(
      points, threads, [&](const Vec3& point) { return closest_surface_point(body, pose, point); });
}

std::vector<std::optional<RayHit>> cast_ray_batch(const Mesh& mesh, const Pose& pose,
                                                  std::span<const Ray> rays, double max_t,
                                                  Threads threads) {
  const StrictFloats strict;
  return map_probes<std::optional<RayHit>>(
      rays, threads, [&](const Ray& ray) { return cast_ray(mesh, pose, ray, max_t); });
}

}  // namespace abut
