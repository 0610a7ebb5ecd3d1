#include "abut/probes.hpp"
#include "cloud/cloud_data.hpp"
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

// Calls `visit(index, ball_pose)` for at least each ball that the ray meets up to `max_t`, which it
// may lower.
template <class Visit>
void search_along(const CloudData& cloud, const Pose& pose, const Ray& ray, const double& max_t,
                  const Visit& visit) {
  const Vec3 origin = transposed_times(pose.rotation.matrix(), ray.origin - pose.position.vec());
  const Vec3 unit = transposed_times(pose.rotation.matrix(), normalized(ray.direction));
  const double speed = safe_norm(ray.direction);
  const double reach = cloud.radius + 0x1p-36 * (max_abs(cloud.box()) + max_abs(ray.origin) +
                                                 max_abs(pose.position.vec()) + cloud.radius);
  const auto is_met = [&](const Bounds& box) {
    const Vec3 low = grown(box, reach).min - origin;
    const Vec3 high = grown(box, reach).max - origin;
    double from = 0;
    double to = max_t * speed;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      if (unit.*axis == 0) {
        if (low.*axis > 0 || high.*axis < 0) return false;
        continue;
      }
      const auto [entry, exit] = std::minmax({low.*axis / unit.*axis, high.*axis / unit.*axis});
      from = std::max(from, entry);
      to = std::min(to, exit);
    }
    return from <= to;
  };
  cloud.tree.search(origin, is_met, [&](const BoundsTree::Item& item) {
    if (safe_norm(cross(item.centre - origin, unit)) <= reach && is_met({item.centre, item.centre}))
      visit(item.index, Pose{to_world(pose, item.centre)});
  });
}

std::optional<RayHit> hit_cloud(const CloudData& cloud, const Pose& pose, const Ray& ray,
                                double max_t) {
  std::optional<RayHit> best;
  bool starts_inside = false;
  double until = max_t;
  search_along(cloud, pose, ray, until, [&](std::uint32_t index, const Pose& at) {
    starts_inside = starts_inside || locate(cloud.ball, at, ray.origin) == Location::inside;
    std::optional<RayHit> hit = hit_shape(cloud.ball, at, ray, until);
    if (!hit || (best && hit->t == best->t && best->facet < index)) return;
    hit->facet = index;
    best = hit;
    until = hit->t;
  });
  // From inside, it goes on through every ball that it enters before it leaves the last.
  for (bool goes_on = starts_inside; goes_on && best;) {
    goes_on = false;
    search_along(cloud, pose, ray, best->t, [&](std::uint32_t index, const Pose& at) {
      const std::optional<Crossing> chord = crossing(ray, cloud.ball, at);
      if (!chord || !chord->exit || chord->from > best->t || chord->to <= best->t) return;
      *best = {chord->to, chord->exit->point, without_negative_zero(-chord->exit->normal), index};
      goes_on = true;
    });
  }
  return best && best->t <= max_t ? best : std::nullopt;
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
  const double until = max_t / scale;
  std::optional<RayHit> hit = body.mesh ? hit_mesh(*body.mesh, pose, scaled, until)
                              : body.shape
                                  ? hit_shape(*body.shape, pose, scaled, until)
                                  : hit_cloud(CloudData::of(*body.cloud), pose, scaled, until);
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
