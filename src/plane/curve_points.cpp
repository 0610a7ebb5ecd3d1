// Points against a curve.

#include "math/checks.hpp"
#include "plane/cell_map.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/closest_facet.hpp"

namespace abut {

using namespace detail;

namespace {

template <class Answer>
std::vector<Answer> map_plane_points(Answer query(const Curve&, const Pose2&, const Vec2&),
                                     const Curve& curve, const Pose2& pose,
                                     std::span<const Vec2> points, Threads threads) {
  constexpr std::size_t grain = 64;
  return map_indices<Answer>(points.size(), grain, threads, [&](std::size_t i) {
    const Vec3 point = in_space(points[i]);
    if (!is_coordinate(point)) require_coordinate(point, indexed("points", i));
    return query(curve, pose, points[i]);
  });
}

}  // namespace

Location locate(const Curve& curve, const Pose2& pose, const Vec2& point) {
  const StrictFloats strict;
  require_coordinate(in_space(point), "point");
  const PlacedCurve placed(curve, pose);
  const std::optional<Location> known = CellMap::of(curve).look_up(placed, point);
  return known ? *known : CurveRegion::of(curve).locate(placed, point);
}

CurvePoint closest_surface_point(const Curve& curve, const Pose2& pose, const Vec2& point) {
  const StrictFloats strict;
  const Location location = locate(curve, pose, point);
  const CurveRegion& region = CurveRegion::of(curve);
  const bool skips_buried = location == Location::inside && region.boundary;
  const PlacedCurve placed(skips_buried ? *region.boundary : curve, pose);
  const std::uint32_t segment = closest_facet(placed.segments(), in_space(point), infinity).facet_a;
  const ClosestPoints found =
      closest(Corners<1>{in_space(point)}, placed.segments().corners(segment));
  return {location, location == Location::inside ? -found.distance : found.distance,
          in_plane(found.point_b), skips_buried ? region.boundary_segments[segment] : segment};
}

std::vector<Location> locate_batch(const Curve& curve, const Pose2& pose,
                                   std::span<const Vec2> points, Threads threads) {
  return map_plane_points<Location>(locate, curve, pose, points, threads);
}

std::vector<CurvePoint> closest_surface_point_batch(const Curve& curve, const Pose2& pose,
                                                    std::span<const Vec2> points, Threads threads) {
  return map_plane_points<CurvePoint>(closest_surface_point, curve, pose, points, threads);
}

}  // namespace abut
