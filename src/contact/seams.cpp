#include "contact/seams.hpp"

namespace abut::detail {

bool hides_normal(const BodyView& neighbour, const Vec3& point, const Vec3& normal,
                  double seam_width) {
  // Well above the error in a normal, and far below any angle that would turn a body aside.
  constexpr double least_slope = 0x1p-30;
  const TriangleCore dot_there(Triangle{{point, point, point}});
  const Proximity nearest = proximity_of({dot_there, Pose{}}, neighbour);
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
