#include "abut/probes.hpp"
#include "body/shape_pair.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "solid/placed_solid.hpp"

namespace abut {

using namespace detail;

namespace {

template <class Answer>
std::vector<Answer> map_points(Answer query(BodyRef, const Pose&, const Vec3&), BodyRef body,
                               const Pose& pose, std::span<const Vec3> points, Threads threads) {
  constexpr std::size_t grain = 32;
  return map_indices<Answer>(points.size(), grain, threads, [&](std::size_t i) {
    if (!is_coordinate(points[i])) require_coordinate(points[i], indexed("points", i));
    return query(body, pose, points[i]);
  });
}

}  // namespace

Location locate(BodyRef body, const Pose& pose, const Vec3& point) {
  const StrictFloats strict;
  require_coordinate(point, "point");
  if (body.mesh) return PlacedSolid(*body.mesh, pose).locate(point);
  return surface_point_of({*body.shape, pose}, point).location;
}

SurfacePoint closest_surface_point(BodyRef body, const Pose& pose, const Vec3& point) {
  const StrictFloats strict;
  require_coordinate(point, "point");
  if (body.shape) return surface_point_of({*body.shape, pose}, point);
  const PlacedSolid mesh(*body.mesh, pose);
  SurfacePoint found = mesh.surface_point(point);
  found.inside_estimated = mesh.solid().is_estimated();
  return found;
}

std::vector<Location> locate_batch(BodyRef body, const Pose& pose, std::span<const Vec3> points,
                                   Threads threads) {
  return map_points(locate, body, pose, points, threads);
}

std::vector<SurfacePoint> closest_surface_point_batch(BodyRef body, const Pose& pose,
                                                      std::span<const Vec3> points,
                                                      Threads threads) {
  return map_points(closest_surface_point, body, pose, points, threads);
}

}  // namespace abut
