#include "abut/mesh_contact.hpp"

#include <algorithm>
#include <numeric>

#include "abut/bounding.hpp"
#include "convex/query.hpp"
#include "mesh/mesh_data.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// Ascending. At least those with an area that are within `reach` of the shape.
std::vector<std::uint32_t> facets_near(const Shape& shape, const Pose& pose, const Mesh& mesh,
                                       const Pose& mesh_pose, double reach) {
  std::vector<std::uint32_t> facets;
  const Bounds box = bounds(shape);
  if (std::isinf(max_abs(box))) {
    facets.resize(mesh.facets().size());
    std::iota(facets.begin(), facets.end(), 0);
  } else {
    const BoxTree envelope(Envelope{.centre = centre(box), .half = box.max - centre(box)});
    search_pairs(place(mesh, mesh_pose).placed,
                 {envelope, pose.rotation.matrix(), pose.position.vec()}, SearchOrder::depth_first,
                 {reach}, [&](std::uint32_t facet, std::uint32_t) { facets.push_back(facet); });
    std::ranges::sort(facets);
  }
  std::erase_if(facets, [&](std::uint32_t facet) { return !view_of(mesh.triangle(facet)); });
  return facets;
}

struct LocalPatch {
  OrientedPlane plane;
  std::vector<std::uint32_t> facets;
  std::vector<Triangle> triangles;

  [[nodiscard]] bool holds(const Triangle& triangle) const {
    return std::ranges::all_of(triangle.points,
                               [&](const Vec3& corner) { return plane.side(corner) == 0; });
  }
};

// How far the shape must move to leave the triangle's plane, or a little more.
double depth_through_plane(const BodyView& shape, const Triangle& triangle, const Pose& pose) {
  if (shape.core().kind == CoreKind::half_space) return 0;
  const auto& [p, q, r] = triangle.points;
  const Vec3 normal = pose.rotation.matrix() * cross(normalized(q - p), normalized(r - p));
  if (norm(normal) < 0x1p-20) return 2 * shape.core().reach;
  const Vec3 up = transposed_times(shape.pose().rotation.matrix(), normalized(normal));
  const Vec3 on_plane = shape.pose().to_local(to_world(pose, p));
  const auto height = [&](const Vec3& way) {
    return dot(way, shape_support(shape.core(), way) - on_plane);
  };
  return std::max(std::min(height(up), height(-up)), 0.0) + 0x1p-20 * shape.core().reach;
}

}  // namespace

std::vector<PatchContact> contacts(const Shape& a, const Pose& pose_a, const Mesh& b,
                                   const Pose& pose_b) {
  const StrictFloats strict;
  const BodyView shape(a, pose_a);
  const auto is_within = [&](const Triangle& triangle, double reach) {
    return compare_distance(shape, {TriangleCore(triangle), pose_b}, reach) <= 0;
  };
  std::vector<LocalPatch> patches;
  const auto patch_of = [&](const Triangle& triangle) {
    return std::ranges::find_if(patches,
                                [&](const LocalPatch& patch) { return patch.holds(triangle); });
  };

  double depth = 0;
  for (const std::uint32_t facet : facets_near(a, pose_a, b, pose_b, 0)) {
    const Triangle triangle = b.triangle(facet);
    if (patch_of(triangle) != patches.end() || !is_within(triangle, 0)) continue;
    patches.push_back({{triangle.points[0], triangle.points[1], triangle.points[2]}});
    depth = std::max(depth, depth_through_plane(shape, triangle, pose_b));
  }
  if (patches.empty()) return {};

  // A face exit is proven from the part of the patch within its depth of the shape's shadow.
  const double reach = 2 * depth;
  for (const std::uint32_t facet : facets_near(a, pose_a, b, pose_b, reach)) {
    const Triangle triangle = b.triangle(facet);
    const auto patch = patch_of(triangle);
    if (patch == patches.end() || !is_within(triangle, reach)) continue;
    patch->facets.push_back(facet);
    patch->triangles.push_back(triangle);
  }

  std::vector<PatchContact> found;
  for (const LocalPatch& patch : patches) {
    found.push_back(patch_contact(a, pose_a, FlatPatch(patch.triangles), pose_b).value());
    found.back().triangle = patch.facets[found.back().triangle];
  }
  return found;
}

}  // namespace abut
