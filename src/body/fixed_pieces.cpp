#include "body/fixed_pieces.hpp"

#include "body/envelope.hpp"
#include "convex/filter/estimate.hpp"
#include "convex/q32/contact.hpp"
#include "mesh/fixed_mesh_data.hpp"
#include "mesh/nearby_facets.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {
namespace {

bool is_turned(const fixed::Pose& pose) {
  const fixed::Quaternion& q = pose.rotation.quaternion();
  return (q.x.raw | q.y.raw | q.z.raw) != 0;
}

const Core& twin_core(const fixed::Shape& shape) {
  return ShapeData::of(twin_of(shape)).prepared.core();
}

// Each sum is rounded once.
Vec3 moved_corner(const fixed::Vec3& corner, const fixed::Vec3& position,
                  const fixed::Vec3& origin) {
  const auto part = [&](Fixed64 fixed::Vec3::*axis) {
    const Int128 sum = Int128{(corner.*axis).raw} + (position.*axis).raw - (origin.*axis).raw;
    const auto small = static_cast<std::int64_t>(sum);
    return small == sum ? static_cast<double>(small) : static_cast<double>(sum);
  };
  return {part(&fixed::Vec3::x), part(&fixed::Vec3::y), part(&fixed::Vec3::z)};
}

}  // namespace

fixed::Shape FixedPiece::exact_shape() const {
  if (shape && !FixedShapeData::of(*shape).is_degenerate) return *shape;
  const auto& points = (shape ? std::get<fixed::Triangle>(shape->description()) : corners).points;
  return fixed::Hull{{points.begin(), points.end()}};
}

Triangle FixedPiece::twin_triangle(const fixed::Vec3& origin) const {
  const auto& [a, b, c] = corners.points;
  if (!is_turned(*pose)) {
    const fixed::Vec3& at = pose->position;
    return {
        {moved_corner(a, at, origin), moved_corner(b, at, origin), moved_corner(c, at, origin)}};
  }
  const Pose twin = twin_of(*pose, origin);
  return {{to_world(twin, twin_of(a)), to_world(twin, twin_of(b)), to_world(twin, twin_of(c))}};
}

PieceTwin::PieceTwin(const FixedPiece& piece, const fixed::Vec3& origin) {
  double size = 0;
  if (piece.shape) {
    shape_ = &twin_of(*piece.shape);
    pose_ = twin_of(*piece.pose, origin);
    size = view().core().reach + max_abs(pose_.position.vec());
  } else {
    const Triangle corners = piece.twin_triangle(origin);
    triangle_.emplace(corners);
    size = max_abs(bounds_of(corners));
    if (is_turned(*piece.pose)) size += max_abs(twin_of(piece.pose->position, origin));
  }
  error_ = 0x1p-45 * size;
}

FixedPiece piece_of(fixed::BodyRef body, const fixed::Pose& pose, std::size_t facet,
                    std::size_t id) {
  if (body.shape) return {.shape = body.shape, .pose = &pose, .body = id};
  return {nullptr, FixedMeshData::of(*body.mesh).triangle(facet), &pose, facet, id};
}

bool has_volume(const fixed::Shape& shape) {
  const FixedShapeData& data = FixedShapeData::of(shape);
  const Anatomy& parts = data.anatomy;
  if (!data.vertices.empty()) return data.polytope.dimension == 3;
  return parts.radius > 0 &&
         (parts.has_ball || (parts.is_slab ? parts.half_thickness : parts.length) > 0);
}

Bounds twin_bounds(fixed::BodyRef body, const fixed::Pose& pose) {
  const Pose twin = twin_of(pose);
  if (body.mesh) return world_bounds(FixedMeshData::of(*body.mesh).twin, twin);
  return grown(world_bounds(twin_of(*body.shape), twin),
               0x1p-46 * (twin_core(*body.shape).reach + max_abs(twin.position.vec())));
}

void add_pieces_near(fixed::BodyRef body, const fixed::Pose& pose, const Bounds& box,
                     std::vector<FixedPiece>& pieces, std::size_t id) {
  if (body.shape) {
    if (overlap(twin_bounds(body, pose), box)) pieces.push_back(piece_of(body, pose, 0, id));
    return;
  }
  const Mesh& mesh = FixedMeshData::of(*body.mesh).twin;
  const Pose twin = twin_of(pose);
  const Bounds larger = grown(box, place(mesh, twin).placed.rounding);
  for (const std::uint32_t facet : facets_meeting(mesh, twin, larger))
    pieces.push_back(piece_of(body, pose, facet, id));
}

fixed::Relation relation_of(const FixedPiece& a, const FixedPiece& b) {
  const PieceTwin twin_a(a, a.pose->position);
  const PieceTwin twin_b(b, a.pose->position);
  const double error = 2 * (twin_a.error() + twin_b.error());
  const floating::Placed first = twin_a.view().placed();
  const floating::Placed second = twin_b.view().placed();
  if (floating::test_distance(first, second, error) == floating::Verdict::above)
    return fixed::Relation::separated;
  floating::DistanceBounds bounds;
  floating::estimate(first, second, bounds);
  if (bounds.low > error) return fixed::Relation::separated;
  if (bounds.high < -error) return fixed::Relation::overlapping;
  return fixed_proximity_of(FixedShapeData::of(a.exact_shape()), *a.pose,
                            FixedShapeData::of(b.exact_shape()), *b.pose,
                            {.gap = false, .anchors = false})
      .relation;
}

bool lies_inside(const fixed::Shape& shape, const fixed::Pose& pose, const fixed::Mesh& mesh,
                 const fixed::Pose& mesh_pose) {
  const Mesh& twin = FixedMeshData::of(mesh).twin;
  const Pose frame = twin_of(mesh_pose, mesh_pose.position);
  const Pose at = twin_of(pose, mesh_pose.position);
  const PlacedSolid solid(twin, frame);
  const Core& core = twin_core(shape);
  const Vec3 middle = to_world(at, core.centre);
  const double error = 0x1p9 * (solid.placed.rounding + 0x1p-46 * core.reach);
  if (!contains(grown(world_bounds(solid.placed), error), {middle, middle}) ||
      !solid.solid().has_inside)
    return false;
  if (core.ball + core.inner_radius > error) return solid.locate(middle) == Location::inside;

  // So thin a shape may be within rounding of the surface: one of its points is placed exactly.
  const bool takes_corner = !has_volume(shape) && core.has_vertices() && core.centre != Vec3{};
  return lies_inside(takes_corner ? core.vertices[0] : core.centre, at, twin, frame.rotation);
}

bool lies_inside(const Vec3& point, const Pose& pose, const Mesh& mesh, const Rotation& turn) {
  const RationalPoint world = exactly_turned(pose.rotation, exactly(point), pose.position.vec());
  const auto [w, x, y, z] = turn.quaternion();
  const RationalPoint local = exactly_turned({w, -x, -y, -z}, world.scaled);
  const Pose unmoved;
  return PlacedSolid(mesh, unmoved).locate({local.scaled, local.weight * world.weight}) ==
         Location::inside;
}

}  // namespace abut::detail
