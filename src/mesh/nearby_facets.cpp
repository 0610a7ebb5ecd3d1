#include "mesh/nearby_facets.hpp"

#include <algorithm>
#include <optional>

#include "convex/query.hpp"
#include "mesh/mesh_data.hpp"

namespace abut::detail {
namespace {

// By the thirteen axes that can part a triangle from a box. Empty where rounding leaves a doubt.
std::optional<bool> surely_meets(const Triangle& triangle, const Vec3& middle, const Vec3& half) {
  const auto& [p, q, r] = triangle.points;
  const double scale = unit_scale(max_abs(half) + max_abs(max(abs(p - middle), abs(q - middle))) +
                                  max_abs(r - middle));
  const std::array corners = {scale * (p - middle), scale * (q - middle), scale * (r - middle)};
  const std::array edges = {scale * (q - p), scale * (r - q), scale * (p - r)};
  bool is_sure = true;
  const auto parts = [&](const Vec3& axis, double size) {
    const auto [low, high] =
        std::minmax({dot(axis, corners[0]), dot(axis, corners[1]), dot(axis, corners[2])});
    const double gap = std::max(low, -high) - dot(abs(axis), scale * half);
    const double error = 0x1p-44 * size + 0x1p-1000;
    is_sure &= gap < -error;
    return gap > error;
  };
  for (int i = 0; i < 3; ++i) {
    if (parts(unit_axis(i), 1)) return false;
  }
  if (parts(cross(edges[0], edges[1]), max_abs(edges[0]) * max_abs(edges[1]))) return false;
  for (const Vec3& edge : edges) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 axis = cross(edge, unit_axis(i));
      if (axis != Vec3{} && parts(axis, max_abs(axis))) return false;
    }
  }
  return is_sure ? std::optional(true) : std::nullopt;
}

}  // namespace

std::vector<std::uint32_t> facets_meeting(const Mesh& mesh, const Pose& pose, const Bounds& box) {
  const Bounds larger = grown(box, 0x1p-48 * max_abs(box));
  const Vec3 half = 0.5 * (larger.max - larger.min);
  const Pose box_pose = {centre(larger)};
  const BoxTree envelope(Envelope{.half = half});
  const Pose unmoved;
  std::optional<Shape> shape;
  std::vector<std::uint32_t> facets;
  // The search offers a few others, which vary with the processor. They must not get through.
  const auto visit = [&](std::uint32_t facet, std::uint32_t) {
    Triangle triangle = MeshData::of(mesh).triangle(facet);
    for (Vec3& corner : triangle.points) corner = to_world(pose, corner);
    const auto is_inside = [&](const Vec3& corner) { return contains(box, {corner, corner}); };
    if (std::ranges::none_of(triangle.points, is_inside)) {
      std::optional<bool> meets = surely_meets(triangle, centre(larger), half);
      if (!meets) {
        if (!shape) shape = Box{half};
        meets = compare_distance({TriangleCore(triangle), unmoved}, {*shape, box_pose}, 0) <= 0;
      }
      if (!*meets) return;
    }
    facets.push_back(facet);
  };
  search_pairs(place(mesh, pose).placed, {envelope, unmoved.rotation.matrix(), centre(larger)},
               SearchOrder::depth_first, {0}, std::cref(visit));
  std::ranges::sort(facets);
  return facets;
}

}  // namespace abut::detail
