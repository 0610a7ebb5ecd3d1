#include "abut/probes.hpp"
#include "math/checks.hpp"
#include "predicate/ray_triangle.hpp"
#include "runtime/strict_floats.hpp"
#include "solid/placed_solid.hpp"
#include "tree/ray_search.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr std::size_t ray_grain = 32;

void require_ray(const Ray& ray, std::string_view origin, std::string_view direction) {
  require_coordinate(ray.origin, origin);
  require_coordinate(ray.direction, direction);
  require_direction(ray.direction, direction);
}

std::optional<RayHit> hit_shape(const Shape& shape, const Pose& pose, const Ray& ray,
                                double max_t) {
  const std::optional<Crossing> found = crossing(ray, shape, pose);
  if (!found) return std::nullopt;
  const Vec3 back = -normalized(ray.direction);
  RayHit hit = {0, ray.origin, without_negative_zero(back)};
  if (const auto& surface = found->entry ? found->entry : found->exit;
      found->entry || locate(shape, pose, ray.origin) == Location::inside) {
    if (!surface) return std::nullopt;
    const Vec3 normal = dot(surface->normal, back) < 0 ? -surface->normal : surface->normal;
    hit = {found->entry ? found->from : found->to, surface->point, without_negative_zero(normal)};
  }
  return hit.t <= max_t ? std::optional(hit) : std::nullopt;
}

std::optional<RayHit> hit_mesh(const Mesh& mesh, const Pose& pose, const Ray& ray, double max_t) {
  const PlacedSolid facets(mesh, pose);
  const Vec3 unit = normalized(ray.direction);
  // Enough for the error in t, and for its underflow.
  const auto length_to = [&](double t) {
    return (t + 0x1p-1000) * (safe_norm(ray.direction) * (1 + 0x1p-30) + 0x1p-1070);
  };

  // Only a ray from inside can meet a buried wall first.
  const bool may_meet_buried = contains(world_bounds(facets.placed), {ray.origin, ray.origin}) &&
                               facets.solid().shells.list.size() > 1 &&
                               facets.locate(ray.origin) == Location::inside;
  const auto is_buried = [&](double t) {
    return facets.locate(ray.origin + t * ray.direction + 256 * facets.placed.rounding * unit) ==
           Location::inside;
  };

  RayHit best = {.t = max_t, .facet = max_facets};
  double length = length_to(max_t);
  const auto visit = [&](std::uint32_t facet) {
    const std::optional<RayMeeting> met =
        first_meeting(ray.origin, ray.direction, {facets.corners(facet)});
    if (!met || !(std::pair(met->t, std::size_t{facet}) < std::pair(best.t, best.facet))) return;
    if (may_meet_buried && is_buried(met->t)) return;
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

}  // namespace

std::optional<RayHit> cast_ray(BodyRef body, const Pose& pose, const Ray& ray, double max_t) {
  const StrictFloats strict;
  require_ray(ray, "origin", "direction");
  require_number(max_t, "max_t");
  // Along a tiny direction t may overflow, and the point must not.
  const double size = max_abs(ray.direction);
  const double scale = size < 0x1p-500 ? unit_scale(size) : 1;
  const Ray scaled = {ray.origin, scale * ray.direction};
  std::optional<RayHit> hit = body.mesh ? hit_mesh(*body.mesh, pose, scaled, max_t / scale)
                                        : hit_shape(*body.shape, pose, scaled, max_t / scale);
  if (hit) hit->t *= scale;
  return hit;
}

std::vector<std::optional<RayHit>> cast_ray_batch(BodyRef body, const Pose& pose,
                                                  std::span<const Ray> rays, double max_t,
                                                  Threads threads) {
  return map_indices<std::optional<RayHit>>(rays.size(), ray_grain, threads, [&](std::size_t i) {
    const auto& [origin, direction] = rays[i];
    if (!is_coordinate(origin) || !is_coordinate(direction) || direction == Vec3{})
      require_ray(rays[i], indexed("rays", i), indexed("rays", i));
    return cast_ray(body, pose, rays[i], max_t);
  });
}

}  // namespace abut
