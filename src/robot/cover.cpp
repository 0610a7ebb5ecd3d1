#include "robot/cover.hpp"

#include <numbers>

#include "abut/bounding.hpp"
#include "cloud/cloud_data.hpp"
#include "convex/gjk.hpp"
#include "math/checks.hpp"
#include "shape/shape_data.hpp"
#include "solid/solid.hpp"

namespace abut::detail {
namespace {

Vec3 cover_support(const Cover& cover, const Vec3& n) {
  if (cover.core) return core_support(*cover.core, n);
  const auto [x, y, z] = cover.half - Vec3{cover.pad, cover.pad, cover.pad};
  return cover.centre + Vec3{std::copysign(x, n.x), std::copysign(y, n.y), std::copysign(z, n.z)};
}

// The inside of an open mesh may bulge from its holes, though never beyond its box.
Shape hull_of_solid(const Mesh& mesh, const Cover& cover) {
  if (!cover.holes) return convex_hull(mesh);
  // With its lids the mesh winds a whole number of times, and at a distance d they add at most
  // area / (4 pi d²). Here that is under a half.
  const Mesh& lids = Solid::of(mesh).lids.value();
  const double hole_reach = 1.01 * std::sqrt(lids.area() / (2 * std::numbers::pi));
  std::vector<Vec3> points;
  std::vector<bool> is_seen(mesh.vertices().size());
  for (const Facet& facet : mesh.facets()) {
    for (const std::uint32_t vertex : facet) {
      if (!is_seen[vertex]) points.push_back(mesh.vertices()[vertex]);
      is_seen[vertex] = true;
    }
  }
  for (std::size_t i = 0; i < lids.facets().size(); ++i) {
    const Bounds around = grown(bounds_of(lids.triangle(i)), hole_reach);
    const Vec3 low = max(around.min, mesh.bounds().min);
    const Vec3 high = min(around.max, mesh.bounds().max);
    for (int k = 0; k < 8; ++k)
      points.push_back({k & 1 ? high.x : low.x, k & 2 ? high.y : low.y, k & 4 ? high.z : low.z});
  }
  return Hull{std::move(points)};
}

// The widest gap between two covers' boxes along any of their axes, if it is wider than `best`.
// `offset` leads from the middle of `b` to that of `a`.
Gap gap_of_boxes(const Cover& a, const Matrix3& turn, const Vec3& offset, const Cover& b,
                 Gap best) {
  const Matrix3 spread = {abs(turn[0]), abs(turn[1]), abs(turn[2])};
  const Vec3 seen_by_a = transposed_times(turn, offset);
  const Vec3 along_a = abs(seen_by_a) - a.half - transposed_times(spread, b.half);
  const Vec3 along_b = abs(offset) - b.half - spread * a.half;
  const Vec3 either = max(along_a, along_b);
  const double width = std::max({either.x, either.y, either.z});
  if (width <= best.width) return best;
  const int axis = longest_axis({{}, either});
  if (coordinate(along_b, axis) == width)
    return {width, std::copysign(1.0, coordinate(offset, axis)) * unit_axis(axis)};
  return {width, turn * (std::copysign(1.0, coordinate(seen_by_a, axis)) * unit_axis(axis))};
}

void use_shape(Cover& cover, const Shape& shape) {
  cover.shape = shape;
  cover.core = &ShapeData::of(shape).prepared.core();
  cover.pad += cover.core->ball;
  if (cover.is_half_space()) return;
  double farthest = cover.core->has_vertices() ? 0 : cover.radius;
  for (const Vec3& vertex : cover.core->vertices)
    farthest = std::max(farthest, safe_norm(vertex - cover.centre));
  cover.radius = std::min(cover.radius, farthest + cover.pad);
}

}  // namespace

Cover cover_of(const Bounds& box, double pad) {
  const Vec3 half = 0.5 * (box.max - box.min);
  return {.pad = pad,
          .centre = centre(box),
          .half = half + Vec3{pad, pad, pad},
          .radius = norm(half) + pad};
}

Cover cover_of(const Body& body, bool is_tight) {
  if (const Shape* shape = body.shape()) {
    const bool is_bounded = !std::holds_alternative<HalfSpace>(shape->description());
    Cover cover = is_bounded ? cover_of(bounds(*shape), 0) : Cover{};
    use_shape(cover, *shape);
    return cover;
  }
  if (const PointCloud* cloud = body.cloud()) {
    const CloudData& data = CloudData::of(*cloud);
    Cover cover = cover_of(cloud->bounds(), 0);
    if (!is_tight || data.tree.nodes().empty()) return cover;
    Hull centres;
    std::ranges::copy_if(data.points, std::back_inserter(centres.points),
                         [](const Vec3& point) { return is_coordinate(point); });
    cover.pad = data.radius;
    use_shape(cover, centres);
    return cover;
  }
  const Mesh& mesh = *body.mesh();
  const Solid& solid = Solid::of(mesh);
  Cover cover = cover_of(mesh.bounds(), 0);
  if (solid.is_estimated() && solid.lids) cover.holes = std::make_shared<const HoleCells>(mesh);
  if (!is_tight) return cover;
  // Cracks that are too narrow for a lid.
  if (solid.is_estimated()) cover.pad = 0x1p-15 * max_abs(mesh.bounds());
  use_shape(cover, hull_of_solid(mesh, cover));
  return cover;
}

Gap gap_between(const Cover& a, const Frame& frame, const Cover& b, double useless, double enough) {
  const double pad = a.pad + b.pad;
  const auto lowest_of_a = [&](const Vec3& n) {
    return frame.to_world(cover_support(a, transposed_times(frame.rotation, -n)));
  };
  if (b.is_half_space()) {
    const Vec3& up = b.core->round.axis;
    return {dot(lowest_of_a(up), up) - pad, up};
  }
  const Vec3 middle = frame.to_world(a.centre);
  const Gap of_ball = gap_of_ball(middle, a.radius, b);
  Gap best = gap_of_boxes(a, frame.rotation, middle - b.centre, b, of_ball);
  if (best.width > enough) return best;
  const Vec3 first = of_ball.width > -infinity ? of_ball.normal : middle - b.centre;
  SimplexSlots points;
  SimplexNearest nearest = {.point = first};
  gjk<true>(points, nearest, 24, [&](int slot) {
    const double length = norm(nearest.point);
    const double most = nearest.mask == 0 ? infinity : length - pad;
    if (!(length > 0x1p-400 && length < 0x1p400) || most <= useless) return false;
    const Vec3 n = (1 / length) * nearest.point;
    points[slot] = lowest_of_a(n) - cover_support(b, n);
    const double width = dot(points[slot], n) - pad;
    if (width > best.width) best = {width, n};
    return best.width <= enough && (best.width <= useless || best.width < 0.9 * most);
  });
  return best;
}

}  // namespace abut::detail
