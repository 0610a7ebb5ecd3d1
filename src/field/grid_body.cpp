#include "field/grid_body.hpp"

#include <algorithm>
#include <bit>

#include "abut/probes.hpp"
#include "body/envelope.hpp"
#include "field/mesh_rows.hpp"
#include "primitive/point_distance.hpp"
#include "tree/probe_search.hpp"

namespace abut::detail {
namespace {

using Nearest = std::array<ClosestPair, Brick::most>;
static_assert(Brick::most <= most_search_points);

// For each node, `PlacedSolid::nearest_facet` within its reach and a margin. The distance is
// infinite if there is none.
Nearest nearest_facets(const PlacedSolid& mesh, const Brick& brick, double margin) {
  const std::span points = std::span(brick.points).first(brick.count);
  Nearest best;
  std::array<double, Brick::most> reaches;
  for (std::size_t i = 0; i < brick.count; ++i)
    best[i].reach = reaches[i] = brick.values[i] + margin;
  const auto visit = [&](std::uint32_t facet, unsigned near) {
    const Corners<3> corners = mesh.corners(facet);
    for (; near != 0; near &= near - 1) {
      const int i = std::countr_zero(near);
      best[i].offer(point_distance_within(points[i], corners, best[i].reach), facet, 0);
    }
  };
  const bool is_near = std::ranges::all_of(
      points, [&](const Vec3& point) { return is_in_sight(mesh.placed, point); });
  if (is_near) search_points(mesh.placed, points, reaches, std::cref(visit));
  for (std::size_t i = 0; i < brick.count; ++i) {
    if (!is_near) best[i] = mesh.nearest_facet(points[i], reaches[i]);
    if (!best[i].is_found()) best[i].reach = infinity;
  }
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
    return of_one(&MeshBody::measure_outside, point, reach);
  }
  [[nodiscard]] double from_inside(const Vec3& point, double reach) const override {
    return of_one(&MeshBody::measure_inside, point, reach);
  }

  void measure_outside(Brick& brick) const override {
    const Nearest walls = nearest_facets(mesh_, brick, 0);
    for (std::size_t i = 0; i < brick.count; ++i) brick.values[i] = walls[i].reach;
  }

  void measure_inside(Brick& brick) const override {
    const PlacedSolid outer = mesh_.outer_surface();
    const Nearest walls = nearest_facets(mesh_, brick, error);
    const Nearest pieces =
        &outer.mesh == &mesh_.mesh ? walls : nearest_facets(outer, brick, 2 * error);
    for (std::size_t i = 0; i < brick.count; ++i)
      brick.values[i] = -depth_of(brick.points[i], walls[i], pieces[i].reach);
  }

 private:
  [[nodiscard]] double of_one(void (MeshBody::*measure)(Brick&) const, const Vec3& point,
                              double reach) const {
    Brick brick;
    brick.add(point, 0, reach);
    (this->*measure)(brick);
    return brick.values[0];
  }

  // A single point goes to the outer surface unless it finds its nearest facet exposed. That look
  // is spared where both give one answer, or where the outer surface shows the facet to be buried.
  [[nodiscard]] double depth_of(const Vec3& point, const ClosestPair& wall, double to_outer) const {
    if (!wall.is_found() || to_outer == wall.reach) return wall.reach;
    if (to_outer > wall.reach + error && !mesh_.solid().is_estimated()) return to_outer;
    const Vec3 foot = closest(Corners<1>{point}, mesh_.corners(wall.facet_a)).point_b;
    return mesh_.is_exposed(wall.facet_a, foot, point) ? wall.reach : to_outer;
  }

  PlacedSolid mesh_;
};

}  // namespace

void GridBody::measure_outside(Brick& brick) const {
  for (std::size_t i = 0; i < brick.count; ++i)
    brick.values[i] = from_outside(brick.points[i], brick.values[i]);
}

void GridBody::measure_inside(Brick& brick) const {
  for (std::size_t i = 0; i < brick.count; ++i)
    brick.values[i] = from_inside(brick.points[i], brick.values[i]);
}

void PointwiseBody::mark_inside(const Nodes& nodes, Marks& marks) const {
  const auto settle = [&](const Block& block) {
    const NodeBall ball(nodes.box(block));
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
      // Faces that are square to an axis lie on the box, where nodes would need the exact stage.
      [body, &pose, box](const Vec3& point) {
        const Vec3 room = min(point - box.min, box.max - point);
        return std::min({room.x, room.y, room.z}) > 0 &&
               locate(body, pose, point) == Location::inside;
      });
}

}  // namespace abut::detail
