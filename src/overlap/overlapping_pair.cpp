#include "overlap/overlapping_pair.hpp"

#include "abut/tessellate.hpp"

namespace abut::detail {
namespace {

// Against fewer facets, the search is quicker than narrowing it.
constexpr std::size_t least_facets_to_narrow = 512;
constexpr unsigned cage_segments = 32;

// A polytope that holds a solid shape: its facets, moved out from its centre.
std::optional<Mesh> cage_of(const Shape& shape) {
  const Core& core = ShapeData::of(shape).prepared.core();
  const Mesh inner = tessellate(shape, core.has_discs() ? 4 * cage_segments : cage_segments);
  double growth = 1;
  for (std::size_t i = 0; i < inner.facets().size(); ++i) {
    const Corners<3> corners = inner.triangle(i).points;
    const Vec3 normal = steady_normal(corners, 0x1p-20 * core.reach);
    const double depth = dot(normal, corners[0] - core.centre);
    if (!(depth > 0x1p-10 * core.reach)) return std::nullopt;
    growth = std::max(growth, dot(normal, shape_support(core, normal) - core.centre) / depth);
  }
  // Far more than the error of the normals.
  growth += 0x1p-16;
  std::vector<Vec3> vertices(inner.vertices().begin(), inner.vertices().end());
  for (Vec3& vertex : vertices) vertex = core.centre + growth * (vertex - core.centre);
  return inner.with_vertices(vertices, {1});
}

// A box round what a mesh and a shape share, or the empty one if none is found.
Bounds caged_region(const DepthField& mesh, const DepthField& shape) {
  if (!mesh.walls || mesh.sheet || !shape.shape || !shape.is_solid() || shape.size() == infinity)
    return empty_bounds;
  const std::size_t corners = ShapeData::of(*shape.shape).prepared.core().vertices.size();
  if (mesh.walls->facets.size() < least_facets_to_narrow + 16 * corners) return empty_bounds;
  const std::optional<Mesh> cage = cage_of(*shape.shape);
  if (!cage) return empty_bounds;
  return meeting_of(*mesh.skin, mesh.pose, Skin(*cage, Skin::OfPolytope{}), shape.pose).bounds;
}

}  // namespace

OverlappingPair::OverlappingPair(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b)
    : sources{a, b},
      bodies{DepthField(a, pose_a), DepthField(b, pose_b)},
      bounds{max(bodies[0].bounds.min, bodies[1].bounds.min),
             min(bodies[0].bounds.max, bodies[1].bounds.max)},
      rounding(bodies[0].rounding + bodies[1].rounding) {
  for (const std::size_t i : {0, 1}) {
    const Bounds box = caged_region(bodies[i], bodies[1 - i]);
    if (box != empty_bounds && overlap(box, bounds))
      bounds = {max(bounds.min, grown(box, rounding).min),
                min(bounds.max, grown(box, rounding).max)};
  }
  if (!bodies[0].walls || !bodies[1].walls) return;
  meeting = meeting_of(*bodies[0].skin, pose_a, *bodies[1].skin, pose_b);
  is_enclosed_ = !bodies[0].sheet && !bodies[1].sheet && meeting->bounds != empty_bounds;
  if (is_enclosed_) bounds = meeting->bounds;
}

OverlappingPair::BoxedDepth OverlappingPair::boxed_depth(std::size_t host) const {
  if (!is_enclosed_) return {};
  const Bounds& region = meeting->own_bounds[host];
  const Bounds& box = bodies[host].walls->placed.tree.bounds;
  const auto nearest_in = [](const Bounds& within, const Vec3& point) {
    return min(max(point, within.min), within.max);
  };
  const Vec3 deepest = nearest_in(region, centre(box));
  const Vec3 depths = min(deepest - box.min, box.max - deepest);
  const double depth = std::max(std::min({depths.x, depths.y, depths.z}), 0.0);
  // Off the region's faces, where rounding would decide whether it is inside.
  const Vec3 at =
      nearest_in(grown(region, -rounding), nearest_in(grown(box, -depth), centre(region)));
  return {depth, to_world(bodies[host].pose, at)};
}

double OverlappingPair::widest_ball() const {
  if (!meeting) return infinity;
  double radius = infinity;
  for (const Bounds& box : meeting->own_bounds) {
    const Vec3 half = (box.max - box.min) / 2;
    radius = std::min({radius, half.x, half.y, half.z});
  }
  if (!(radius > 0)) return 0;
  // Newton's steps to the cube root stay above it. A ball has more than 4 r³.
  const double cube = (meeting->volume + meeting->volume_error) / 4;
  for (int step = 0; step < 64 && cube > 0 && radius * radius * radius > 1.01 * cube; ++step)
    radius = (2 * radius + cube / radius / radius) / 3;
  return radius;
}

std::vector<SimplexCell> OverlappingPair::cells() const {
  const auto volume_of = [](const Bounds& box) {
    const Vec3 size = box.max - box.min;
    return size.x * size.y * size.z;
  };
  Bounds box = bounds;
  const Pose* frame = nullptr;
  for (std::size_t i = 0; i < 2 && is_enclosed_; ++i) {
    if (volume_of(meeting->own_bounds[i]) < volume_of(box))
      std::tie(box, frame) = std::pair(meeting->own_bounds[i], &bodies[i].pose);
  }
  // Needles take many halvings to get short, so a long box is sliced first.
  const int axis = longest_axis(box);
  const double start = coordinate(box.min, axis);
  const double length = coordinate(box.max, axis) - start;
  const double width = max_abs(with_coordinate(box.max - box.min, axis, 0));
  constexpr int most_slices = 64;
  int slices = 1;
  while (slices < most_slices && length > 3 * slices * width) slices *= 2;
  std::vector<SimplexCell> cells;
  for (int i = 0; i < slices; ++i) {
    for (SimplexCell cell :
         cells_of({with_coordinate(box.min, axis, start + length * i / slices),
                   with_coordinate(box.max, axis, start + length * (i + 1) / slices)})) {
      for (Vec3& corner : cell.points) corner = frame ? to_world(*frame, corner) : corner;
      cells.push_back(cell);
    }
  }
  return cells;
}

}  // namespace abut::detail
