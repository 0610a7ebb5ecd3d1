#include "overlap/depth_field.hpp"

#include <algorithm>

#include "abut/tessellate.hpp"
#include "body/envelope.hpp"

namespace abut::detail {
namespace {

template <class Visit>
void search_about(const PlacedTree& placed, const Vec3& point, SearchOrder order,
                  const SearchLimit& limit, const Visit& visit) {
  static const BoxTree dot(Envelope{});
  static const Pose unmoved;
  search_pairs(placed, {dot, unmoved.rotation.matrix(), point}, order, limit, std::cref(visit));
}

}  // namespace

CuttingPlane Wall::fence(std::size_t edge) const {
  return {corners[edge], normalized(cross(corners[(edge + 1) % 3] - corners[edge], normal))};
}

Vec3 Wall::offset_to(const Vec3& point) const {
  const bool has_area = normal != Vec3{};
  Vec3 best = dot(normal, point - corners[0]) * normal;
  double least = infinity;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = corners[i == 2 ? 0 : i + 1] - corners[i];
    const Vec3 from_start = point - corners[i];
    if (has_area && dot(cross(edge, from_start), normal) > 0) continue;
    const double along = dot(from_start, edge);
    const double share = along > 0 ? std::min(along / squared_norm(edge), 1.0) : 0;
    const Vec3 offset = from_start - share * edge;
    if (squared_norm(offset) < least)
      std::tie(least, best) = std::pair(squared_norm(offset), offset);
  }
  return best;
}

Wall PlacedWalls::wall(std::uint32_t facet) const {
  const Corners<3> points = corners(facet);
  if (normals_.empty()) return {points, steady_normal(points, placed.rounding / 8), facet};
  // Far from the origin, rounding can merge corners.
  const bool has_area = points[0] != points[1] && points[1] != points[2] && points[2] != points[0];
  return {points, has_area ? placed.rotation * normals_[facet] : Vec3{}, facet};
}

std::optional<Wall> PlacedWalls::nearest(const Vec3& point, double reach,
                                         const std::function<bool(const Wall&)>& accept) const {
  // With this to spare, the search offers every wall that could win, on any processor.
  const double slack = placed.rounding + 0x1p-46 * max_abs(point);
  SearchLimit limit = {reach + slack};
  std::optional<Wall> best;
  search_about(placed, point, SearchOrder::best_first, limit, [&](std::uint32_t facet, auto) {
    const Wall offered = wall(facet);
    const double distance = offered.distance(point);
    if (distance > reach || (distance == reach && best && best->facet < facet)) return;
    if (accept && !accept(offered)) return;
    best = offered;
    reach = distance;
    limit.reach = reach + slack;
  });
  return best;
}

std::vector<std::pair<double, std::uint32_t>> PlacedWalls::within(const Vec3& point,
                                                                  double reach) const {
  std::vector<std::pair<double, std::uint32_t>> found;
  search_about(placed, point, SearchOrder::depth_first,
               {reach + placed.rounding + 0x1p-46 * max_abs(point)},
               [&](std::uint32_t facet, auto) {
                 const double distance = wall(facet).distance(point);
                 if (distance <= reach) found.emplace_back(distance, facet);
               });
  std::ranges::sort(found);
  return found;
}

bool PlacedWalls::reaches(const Corners<3>& triangle, double reach) const {
  static const Pose unmoved;
  const std::array<Facet, 1> facet = {{{0, 1, 2}}};
  const BoxTree tree(triangle, facet, {1});
  return any_pair_within<3>(*this, {triangle, facet, tree, unmoved.rotation.matrix(), {}}, reach);
}

DepthField::DepthField(BodyRef body, const Pose& at)
    : pose(at), shape(body.shape), bounds(world_bounds(body, at)) {
  if (shape) {
    const Core& core = ShapeData::of(*shape).prepared.core();
    is_solid_shape_ = core.is_half_space() || core.ball > 0 || core.inner_radius > 0;
    if (!is_solid_shape_) sheet = tessellate(*shape, 1024);
    rounding = 0x1p-49 * (max_abs(at.position.vec()) + (core.is_half_space() ? 0 : 4 * core.reach));
    return;
  }
  skin = &Skin::of(*body.mesh);
  if (skin->mesh) walls.emplace(*skin->mesh, at, skin->normals);
  sheet = skin->mesh ? skin->loose : *body.mesh;
  const PlacedTree placed = place(*body.mesh, at).placed;
  rounding = placed.rounding / 8 + 0x1p-47 * placed.tree.radius;
}

DepthProbe DepthField::probe(const Vec3& point, double reach) const {
  if (shape) {
    static const Pose unmoved;
    const Proximity found =
        proximity_of({TriangleCore(Triangle{{point, point, point}}), unmoved}, {*shape, pose});
    return {-found.distance, found.point_b, {{found.point_b}, found.normal}};
  }
  DepthProbe found = probe_within(point, reach);
  if (winding_at(*walls, point) <= 0) found.depth = -found.depth;
  return found;
}

DepthProbe DepthField::probe_within(const Vec3& point, double reach) const {
  std::optional<Wall> wall = walls->nearest(point, reach + rounding);
  if (!wall) wall = walls->nearest(point, infinity);
  const Vec3 offset = wall.value().offset_to(point);
  return {norm(offset), point - offset, *wall};
}

// Gilbert's method.
std::optional<Vec3> balance_of(std::span<const Vec3> vectors, double margin) {
  if (vectors.empty()) return std::nullopt;
  Vec3 point = vectors[0];
  for (int step = 0; step < 24 && squared_norm(point) > margin * margin; ++step) {
    const Vec3& lowest = vectors[scan_vertices(vectors, -point)];
    if (dot(lowest, point) > margin * norm(point)) return std::nullopt;
    const Vec3 chord = lowest - point;
    point = point + std::min(-dot(point, chord) / squared_norm(chord), 1.0) * chord;
  }
  return point;
}

}  // namespace abut::detail
