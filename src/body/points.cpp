#include "abut/probes.hpp"
#include "body/balls.hpp"
#include "body/shape_pair.hpp"
#include "math/checks.hpp"
#include "predicate/rational_point.hpp"
#include "predicate/triangle_relation.hpp"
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

// The corners of a flat hull that has enough of them to be worth halving.
std::span<const Index> long_outline(const Polytope& hull) {
  constexpr std::size_t few_corners = 16;
  if (hull.dimension != 2 || hull.vertices.size() <= few_corners) return {};
  return hull.face_vertices[0];
}

// Halves the fan of triangles about the first corner.
bool polygon_holds(const Polytope& hull, std::span<const Index> outline,
                   const RationalPoint& point) {
  const auto corner = [&](std::size_t i) { return hull.vertices[outline[i]]; };
  const View view = view_of({{corner(0), corner(1), corner(2)}}).value();
  const auto spokes = outline.subspan(2, outline.size() - 3);
  const auto beyond = std::ranges::partition_point(spokes, [&](Index end) {
    return turn_about(view.axis, corner(0), hull.vertices[end], point) == view.winding;
  });
  const std::size_t last = 2 + (beyond - spokes.begin());
  return holds({{corner(0), corner(last - 1), corner(last)}}, point);
}

}  // namespace

Location locate(BodyRef body, const Pose& pose, const Vec3& point) {
  const StrictFloats strict;
  require_coordinate(point, "point");
  if (body.mesh) return PlacedSolid(*body.mesh, pose).locate(point);
  if (body.cloud) return surface_point_of(*body.cloud, pose, point).location;
  const Polytope& hull = ShapeData::of(*body.shape).polytope;
  if (const std::span<const Index> outline = long_outline(hull); !outline.empty()) {
    const RationalPoint local = exactly_turned(inverse(Pose{.rotation = pose.rotation}).rotation,
                                               exactly(point) - exactly(pose.position.vec()));
    return polygon_holds(hull, outline, local) ? Location::on_surface : Location::outside;
  }
  return surface_point_of({*body.shape, pose}, point).location;
}

SurfacePoint closest_surface_point(BodyRef body, const Pose& pose, const Vec3& point) {
  const StrictFloats strict;
  require_coordinate(point, "point");
  if (body.shape) return surface_point_of({*body.shape, pose}, point);
  if (body.cloud) return surface_point_of(*body.cloud, pose, point);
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
