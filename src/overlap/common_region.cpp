#include "abut/overlap.hpp"
#include "body/balls.hpp"
#include "mesh/nearby_facets.hpp"
#include "overlap/shape_skins.hpp"
#include "runtime/cancel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// Each cell is judged a little to one side, so that of two flush facets only the first's is kept.
void add_parts_within(const PlacedSolid& own, const Bounds& region, const PlacedSolid& other,
                      bool keeps_flush, std::vector<Triangle>& parts) {
  const double step = 4 * (own.placed.rounding + other.placed.rounding);
  for (const std::uint32_t facet : facets_meeting(own.mesh, own.pose, region)) {
    cancellation_point();
    const Triangle triangle = own.triangle(facet);
    const Vec3 normal = steady_normal(triangle.points, step);
    if (normal == Vec3{}) continue;
    const std::vector<Triangle> cutters = other.triangles(other.facets_near(triangle));
    for (const Cell& cell : cut_into_cells(rational_corners(triangle), cutters)) {
      const auto is_within = [&](double height) {
        return winding_at(other, cell.middle().rounded + height * normal) > 0;
      };
      if (!is_within(-step) || !(keeps_flush || is_within(step))) continue;
      const auto& corners = cell.corners;
      for (std::size_t i = 2; i < corners.size(); ++i)
        parts.push_back({{corners[0].rounded, corners[i - 1].rounded, corners[i].rounded}});
    }
  }
}

}  // namespace

std::optional<Mesh> common_region(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  const StrictFloats strict;
  if (a.cloud || b.cloud) {
    const auto members = nearest_members({a, pose_a}, {b, pose_b}, 0);
    if (!members) return std::nullopt;
    const auto& [p, q] = *members;
    return common_region(p.body, p.pose, q.body, q.pose);
  }
  if (!closer_than(a, pose_a, b, pose_b, 0)) return std::nullopt;
  const OverlappingPair pair(a, pose_a, b, pose_b);
  const PairSkins skins(pair, 32);
  if (!skins.exist()) return std::nullopt;
  const Meeting meeting = pair.meeting ? *pair.meeting : skins.meeting();
  if (meeting.volume == 0) return std::nullopt;
  const PlacedSolid first(skins[0].mesh.value(), pose_a);
  const PlacedSolid second(skins[1].mesh.value(), pose_b);
  std::vector<Triangle> parts;
  add_parts_within(first, meeting.bounds, second, true, parts);
  add_parts_within(second, meeting.bounds, first, false, parts);
  return parts.empty() ? std::nullopt : std::optional(Mesh(parts, {.threads = {1}}));
}

}  // namespace abut
