#include "contact/seams.hpp"

#include "primitive/simplex_distance.hpp"

namespace abut::detail {
namespace {

// The point mostly lies on a neighbouring facet, which the convex engine would stop to prove.
ClosestPoints nearest_on(const BodyView& body, const Vec3& point) {
  if (const std::span<const Vec3> corners = body.core().vertices; corners.size() == 3) {
    const auto placed = [&](std::size_t i) { return to_world(body.pose(), corners[i]); };
    return closest(Corners<1>{point}, Corners<3>{placed(0), placed(1), placed(2)});
  }
  const Proximity found =
      proximity_of({TriangleCore(Triangle{{point, point, point}}), Pose{}}, body);
  return {.distance = found.distance, .point_b = found.point_b};
}

}  // namespace

bool hides_normal(const BodyView& neighbour, const Vec3& point, const Vec3& normal,
                  double seam_width) {
  // Well above the error in a normal, and far below any angle that would turn a body aside.
  constexpr double least_slope = 0x1p-30;
  const ClosestPoints nearest = nearest_on(neighbour, point);
  if (nearest.distance > seam_width) return false;
  const Core& core = neighbour.core();
  const Vec3 local = transposed_times(neighbour.pose().rotation.matrix(), normal);
  const Vec3 from = nearest.distance > 0 ? nearest.point_b : point;
  if (core.is_half_space()) return max_abs(local - core.round.axis) > least_slope;
  const Vec3 rise = to_world(neighbour.pose(), shape_support(core, local)) - from;
  return dot(rise, normal) >
         least_slope * safe_norm(rise) + 0x1p-46 * (max_abs(point) + core.reach);
}

}  // namespace abut::detail
