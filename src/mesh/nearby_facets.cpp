#include "mesh/nearby_facets.hpp"

#include <algorithm>
#include <optional>

#include "convex/query.hpp"
#include "mesh/mesh_data.hpp"
#include "tree/probe_search.hpp"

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
  const MeshData& data = MeshData::of(mesh);
  std::vector<std::uint32_t> facets;
  facets.reserve(32);
  const auto note = [&](std::uint32_t facet) {
    __builtin_prefetch(&data.facets[facet]);
    facets.push_back(facet);
  };
  search_region(place(mesh, pose).placed, larger, std::cref(note));
  for (const std::uint32_t facet : facets) {
    for (const std::uint32_t corner : data.facets[facet])
      __builtin_prefetch(&data.vertices[corner]);
  }

  // The search offers a few others, which vary with the processor. They must not get through.
  std::optional<Shape> shape;
  std::erase_if(facets, [&](std::uint32_t facet) {
    Triangle triangle = data.triangle(facet);
    for (Vec3& corner : triangle.points) corner = to_world(pose, corner);
    if (!overlap(bounds_of(triangle), larger)) return true;
    const auto is_inside = [&](const Vec3& corner) { return contains(box, {corner, corner}); };
    if (std::ranges::any_of(triangle.points, is_inside)) return false;
    if (const std::optional<bool> meets = surely_meets(triangle, centre(larger), half))
      return !*meets;
    if (!shape) shape = Box{half};
    return compare_distance({TriangleCore(triangle), Pose{}}, {*shape, Pose{centre(larger)}}, 0) >
           0;
  });
  std::ranges::sort(facets);
  return facets;
}

}  // namespace abut::detail
