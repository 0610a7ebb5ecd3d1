#include "mesh/nearby_facets.hpp"

#include <algorithm>
#include <optional>

#include "convex/query.hpp"
#include "mesh/mesh_data.hpp"

namespace abut::detail {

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
      if (!shape) shape = Box{half};
      if (compare_distance({TriangleCore(triangle), unmoved}, {*shape, box_pose}, 0) > 0) return;
    }
    facets.push_back(facet);
  };
  search_pairs(place(mesh, pose).placed, {envelope, unmoved.rotation.matrix(), centre(larger)},
               SearchOrder::depth_first, {0}, std::cref(visit));
  std::ranges::sort(facets);
  return facets;
}

}  // namespace abut::detail
