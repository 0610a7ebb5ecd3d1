#include "sweep/spin_bound.hpp"

#include "runtime/cancel.hpp"
#include "tree/fold_boxes.hpp"

namespace abut::detail::sweep {
namespace {

// Of a facet whose corners are seen from the axis, which is z.
Bounds range_of(Corners<3> corners) {
  Bounds range = empty_bounds;
  for (Vec3& corner : corners) {
    const double height = std::exchange(corner.z, 0);
    range = merged(range, Vec3{safe_norm(corner), height, 0});
  }
  range.min.x = distance_within(Corners<1>{}, corners, infinity);
  return range;
}

// `drift` is the range of what the motion adds.
std::vector<Bounds> ranges_of(const MeshData& mesh, const Matrix3& turn, const Vec3& shift,
                              const Bounds& drift) {
  const PlacedFacets<3> seen(mesh.vertices, mesh.facets, mesh.tree, turn, shift);
  return fold_boxes(
      mesh.fresh_tree(),
      [&](std::uint32_t facet) {
        cancellation_point(facet);
        const Bounds range = range_of(seen.corners(facet));
        return Bounds{range.min + drift.min, range.max + drift.max};
      },
      [](const Bounds& a, const Bounds& b) { return merged(a, b); });
}

}  // namespace

SpinBound::SpinBound(const Mesh& a, const Mesh& b, const Course& course) {
  const std::array meshes = {&MeshData::of(a), &MeshData::of(b)};
  const std::array paths = {&course.a.path, &course.b.path};
  const std::size_t own = norm(paths[0]->spin()) >= norm(paths[1]->spin()) ? 0 : 1;
  const std::size_t other = 1 - own;
  const Vec3 axis = normalized(paths[own]->spin());
  const Vec3 across = perpendicular(axis);
  const Matrix3 frame = {across, cross(axis, across), axis};
  const auto offset = [&](double time) {
    return frame * (paths[other]->at(time).position.vec() - paths[own]->at(time).position.vec());
  };
  const auto turn = [&](std::size_t side) { return frame * paths[side]->at(0).rotation.matrix(); };
  const auto aside = [](const Vec3& v) { return safe_norm({v.x, v.y, 0}); };

  // The other's spin is one about this axis, which changes nothing, and what is left of it.
  const Vec3 spin = frame * paths[other]->spin();
  const BoxTree& tree = meshes[other]->tree;
  const double wobble = aside(spin) * (safe_norm(tree.centre) + tree.radius) + 4 * course.noise;
  const Vec3 slide = offset(1) - offset(0);
  const double sideways =
      aside(slide) + std::abs(spin.z) * std::max(aside(offset(0)), aside(offset(1))) + wobble;
  ranges_[own] = ranges_of(*meshes[own], turn(own), {}, {});
  ranges_[other] = ranges_of(*meshes[other], turn(other), offset(0),
                             {{-sideways, std::min(slide.z, 0.0) - wobble, 0},
                              {sideways, std::max(slide.z, 0.0) + wobble, 0}});
}

}  // namespace abut::detail::sweep
