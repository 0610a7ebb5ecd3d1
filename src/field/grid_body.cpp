#include "field/grid_body.hpp"

#include "abut/probes.hpp"
#include "body/envelope.hpp"
#include "field/mesh_rows.hpp"
#include "tree/probe_search.hpp"

namespace abut::detail {
namespace {

// `PlacedSolid::nearest_facet`, by the same kernel. Its reach is infinite if there is none.
ClosestPair nearest_to_node(const PlacedSolid& mesh, const Vec3& point, double reach) {
  ClosestPair best = {{reach}};
  const auto visit = [&](std::uint32_t facet) {
    best.offer(distance_within(Corners<1>{point}, mesh.corners(facet), best.reach), facet, 0);
  };
  if (is_in_sight(mesh.placed, point)) {
    search_point(mesh.placed, point, best.reach, std::cref(visit));
  } else {
    best = mesh.nearest_facet(point, reach);
  }
  if (!best.is_found()) best.reach = infinity;
  return best;
}

class MeshBody final : public GridBody {
 public:
  explicit MeshBody(const PlacedSolid& mesh)
      : GridBody(world_bounds(mesh.placed), 0x1p46 * mesh.placed.rounding), mesh_(mesh) {}

  void mark_inside(const Nodes& nodes, Marks& marks) const override {
    mark_by_rows(mesh_, nodes, marks);
  }

  [[nodiscard]] double from_outside(const Vec3& point, double reach) const override {
    return nearest_to_node(mesh_, point, reach).reach;
  }

  // A single point goes to the outer surface unless it finds its nearest facet exposed. That look
  // is spared where both give one answer, or where the outer surface shows the facet to be buried.
  [[nodiscard]] double from_inside(const Vec3& point, double reach) const override {
    const ClosestPair wall = nearest_to_node(mesh_, point, reach + error);
    if (!wall.is_found()) return -infinity;
    const PlacedSolid outer = mesh_.outer_surface();
    if (&outer.mesh == &mesh_.mesh) return -wall.reach;
    const double depth = nearest_to_node(outer, point, reach + 2 * error).reach;
    if (depth == wall.reach || (depth > wall.reach + error && !mesh_.solid().is_estimated()))
      return -depth;
    const Vec3 foot = closest(Corners<1>{point}, mesh_.corners(wall.facet_a)).point_b;
    return mesh_.is_exposed(wall.facet_a, foot, point) ? -wall.reach : -depth;
  }

 private:
  PlacedSolid mesh_;
};

}  // namespace

void PointwiseBody::mark_inside(const Nodes& nodes, Marks& marks) const {
  const auto settle = [&](const Block& block, const NodeBall& ball) {
    const double distance = signed_distance_(ball.middle);
    if (std::abs(distance) <= ball.radius + error) return false;
    if (distance < 0) marks.set(block);
    return true;
  };
  nodes.divide(marks.block(), 8, settle, [&](const Block& block) {
    block.for_nodes([&](const NodeIndex& node) { marks[node] = is_inside_(nodes.point(node)); });
  });
}

std::unique_ptr<GridBody> grid_body(BodyRef body, const Pose& pose) {
  if (body.mesh) return std::make_unique<MeshBody>(PlacedSolid(*body.mesh, pose));
  const Bounds box = world_bounds(body, pose);
  const double size = max_abs(box) < infinity ? max_abs(box) : 0;
  return std::make_unique<PointwiseBody>(
      box, size + max_abs(pose.position.vec()),
      [body, &pose](const Vec3& point) {
        return closest_surface_point(body, pose, point).signed_distance;
      },
      [body, &pose](const Vec3& point) { return locate(body, pose, point) == Location::inside; });
}

}  // namespace abut::detail
