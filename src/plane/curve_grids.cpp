#include <algorithm>

#include "field/fill.hpp"
#include "plane/region.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/closest_facet.hpp"

namespace abut {

using namespace detail;

namespace {

Nodes plane_nodes(const Grid& grid) {
  Grid flat = grid;
  flat.origin.z = 0;
  flat.spacing.z = 1;
  flat.shape[2] = 1;
  flat.first[2] = 0;
  flat.axes[2] = {};
  return Nodes(flat);
}

// The least and the greatest coordinate at which a segment may meet a row along X or Y.
std::array<double, 2> span_on_row(const Corners<2>& segment, const Vec3& start, int axis) {
  const auto seen = [&](const Vec3& v) { return axis == 0 ? Vec2{v.x, v.y} : Vec2{v.y, v.x}; };
  const Vec2 p = seen(segment[0]);
  const Vec2 q = seen(segment[1]);
  if (p.y == q.y) return {std::min(p.x, q.x), std::max(p.x, q.x)};
  const double x = p.x + (seen(start).y - p.y) / (q.y - p.y) * (q.x - p.x);
  const double error = 0x1p-48 * (std::abs(p.x) + std::abs(q.x)) + 0x1p-1020;
  return {x - error, x + error};
}

class CurveBody final : public GridBody {
 public:
  CurveBody(const Curve& curve, const Pose2& pose)
      : CurveBody(curve, pose, PlacedCurve(curve, pose).segments().placed) {}

  // Between the places where segments meet a row, one node stands for all.
  void mark_inside(const Nodes& nodes, Marks& marks) const override {
    const Block& block = marks.block();
    std::vector<std::array<std::size_t, 2>> doubtful;
    block.for_rows([&](NodeIndex node) {
      const Bounds row = {nodes.point(node), nodes.point({node[0], node[1], block.end[2] - 1})};
      doubtful.assign(1, {block.end[2], block.end[2]});
      const auto visit = [&](std::uint32_t segment) {
        const Corners<2> ends = whole_.segments().corners(segment);
        if (!overlap(bounds_of(ends), row)) return;
        const auto [low, high] = span_on_row(ends, row.min, nodes.axis(2));
        doubtful.push_back(nodes.between(block, 2, low, high));
      };
      search_region(whole_.segments().placed, row, std::cref(visit));
      std::ranges::sort(doubtful);
      const auto mark_until = [&](std::size_t end) {
        const Vec2 point = in_plane(nodes.point(node));
        if (region_.locate(whole_, point) == Location::inside)
          std::fill_n(&marks[node], end - node[2], 1);
        node[2] = end;
      };
      for (const std::array<std::size_t, 2>& span : doubtful) {
        if (node[2] < span[0]) mark_until(span[0]);
        while (node[2] < span[1]) mark_until(node[2] + 1);
      }
    });
  }

  [[nodiscard]] double from_outside(const Vec3& point, double reach) const override {
    return distance_to(whole_, point, reach);
  }
  [[nodiscard]] double from_inside(const Vec3& point, double reach) const override {
    return -distance_to(boundary_, point, reach);
  }

 private:
  CurveBody(const Curve& curve, const Pose2& pose, const PlacedTree& placed)
      : GridBody(world_bounds(placed), 0x1p46 * placed.rounding),
        region_(CurveRegion::of(curve)),
        whole_(curve, pose),
        boundary_(region_.boundary ? *region_.boundary : curve, pose) {}

  [[nodiscard]] static double distance_to(const PlacedCurve& curve, const Vec3& point,
                                          double reach) {
    const ClosestPair found = closest_facet(curve.segments(), point, reach);
    return found.is_found() ? found.reach : infinity;
  }

  const CurveRegion& region_;
  PlacedCurve whole_;
  PlacedCurve boundary_;
};

std::vector<std::unique_ptr<GridBody>> curve_bodies(std::span<const Curve> curves,
                                                    std::span<const Pose2> poses) {
  require_pose_for_each(curves, poses);
  std::vector<std::unique_ptr<GridBody>> bodies(curves.size());
  for (std::size_t i = 0; i < curves.size(); ++i) {
    bodies[i] = std::make_unique<CurveBody>(curves[i], poses[i]);
    bodies[i]->id = static_cast<std::int32_t>(i);
  }
  return bodies;
}

}  // namespace

void signed_distance_grid(std::span<const Curve> curves, std::span<const Pose2> poses,
                          const Grid& grid, double band, std::span<double> values,
                          std::span<std::int32_t> ids, Threads threads) {
  const StrictFloats strict;
  const Nodes nodes = plane_nodes(grid);
  fill_distances(curve_bodies(curves, poses), nodes, band, values, ids, threads);
}

void inside_grid(std::span<const Curve> curves, std::span<const Pose2> poses, const Grid& grid,
                 std::span<std::uint8_t> mask, std::span<std::int32_t> ids, Threads threads) {
  const StrictFloats strict;
  const Nodes nodes = plane_nodes(grid);
  fill_mask(curve_bodies(curves, poses), nodes, mask, ids, threads);
}

void signed_distance_grid(const Curve& curve, const Pose2& pose, const Grid& grid, double band,
                          std::span<double> values, Threads threads) {
  signed_distance_grid({&curve, 1}, {&pose, 1}, grid, band, values, {}, threads);
}

void inside_grid(const Curve& curve, const Pose2& pose, const Grid& grid,
                 std::span<std::uint8_t> mask, Threads threads) {
  inside_grid({&curve, 1}, {&pose, 1}, grid, mask, {}, threads);
}

}  // namespace abut
