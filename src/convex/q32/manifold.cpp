#include "abut/fixed_manifold.hpp"

#include <algorithm>
#include <utility>

#include "abut/error.hpp"
#include "convex/faces/projection.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/fixed_shape_data.hpp"

namespace abut::fixed {

using namespace detail;

namespace {

using Reals3 = std::array<Real, 3>;

Reals3 parts(const RealVec& a) { return {a.x, a.y, a.z}; }

Real least(Real a, Real b) { return sign(a - b) < 0 ? a : b; }

// A disc and a centred rectangle that share a point.
struct DiscOnRectangle {
  std::array<Real, 2> centre;
  Real radius;
  std::array<Real, 2> half;

  /// The common point with the largest first coordinate, and of those the largest second one.
  [[nodiscard]] std::array<Real, 2> extreme() const {
    const auto half_chord = [&](Real offset) { return sqrt(square(radius) - square(offset)); };
    const Real level = least(half[1], -least(half[1], -centre[1]));
    const Real room = half[0] - centre[0];
    if (sign(room) > 0 && sign(square(room) + square(level - centre[1]) - square(radius)) > 0) {
      return {centre[0] + half_chord(level - centre[1]), level};
    }
    return {half[0], least(half[1], centre[1] + half_chord(room))};
  }

  /// The figure in axes that are a quarter turn further.
  [[nodiscard]] DiscOnRectangle turned() const {
    return {{centre[1], -centre[0]}, radius, {half[1], half[0]}};
  }
};

// The axis of the box that a direction in its frame is along, if there is one.
std::optional<std::size_t> box_axis_along(const RealVec& direction) {
  const Reals3 part = parts(direction);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (sign(part[(axis + 1) % 3]) == 0 && sign(part[(axis + 2) % 3]) == 0) return axis;
  }
  return std::nullopt;
}

// Adds the pairs (on the box, on the cap). `outward` is the contact's normal from the box.
[[gnu::noinline]] void add_cap_points(const Box& box, const Pose& box_pose,
                                      const exact::Solid& drum, const Pose& drum_pose,
                                      const Vec3& outward, Manifold& found) {
  RoomyReals numbers;
  Reals& reals = numbers.reals;
  const ExactPose box_frame(reals, box_pose);
  const ExactPose drum_frame(reals, drum_pose);
  const RealVec world_axis = drum_frame.rotation.to_world(drum.axis.real(reals, 1));
  const auto axis = box_axis_along(box_frame.rotation.to_local(world_axis));
  if (!axis) return;
  // With the axes parallel, the shortest exit is either along them or square to them.
  const Real rise = parts(box_frame.rotation.to_local(exactly(reals, outward)))[*axis];
  if (sign(abs(rise) - 0x1p31 * box_frame.rotation.weight) < 0) return;
  const double up = sign(rise);

  const auto [middle, per] = balanced(box_frame.to_local({drum_frame.position, reals.number(1)}));
  const Reals3 centre = parts(middle);
  const Reals3 half = parts(per * exactly(reals, box.half_extents));
  const std::size_t u = (*axis + 1) % 3;
  const std::size_t v = (*axis + 2) % 3;
  DiscOnRectangle figure = {
      {centre[u], centre[v]}, per * drum.radius.real(reals, 1), {half[u], half[v]}};
  for (int turns = 0; turns < 4; ++turns, figure = figure.turned()) {
    const Reals::Scope scope(reals);
    std::array<Real, 2> point = figure.extreme();
    for (int i = 0; i < turns; ++i) point = {-point[1], point[0]};
    const auto at_height = [&, denominator = per](Real height) {
      Reals3 place;
      place[u] = point[0];
      place[v] = point[1];
      place[*axis] = height;
      return FractionVec{{place[0], place[1], place[2]}, denominator};
    };
    const Real cap = centre[*axis] - 0.5 * up * (per * drum.length.real(reals, 1));
    const AnchorPair pair = {
        nearest_anchor(box_pose, at_height(up * half[*axis])),
        nearest_anchor(drum_pose, drum_frame.to_local(box_frame.to_world(at_height(cap))))};
    if (std::ranges::find(found, pair) == found.end()) found.points[found.count++] = pair;
  }
}

}  // namespace

Manifold manifold(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  const StrictFloats strict;
  Manifold found = {contact(a, pose_a, b, pose_b)};
  const bool box_is_a = std::holds_alternative<Box>(a.description());
  const auto* box = std::get_if<Box>(&(box_is_a ? a : b).description());
  if (box == nullptr || !found.primary.in_contact()) return found;
  const Pose& drum_pose = box_is_a ? pose_b : pose_a;
  const FixedShapeData& drum = FixedShapeData::of(box_is_a ? b : a);
  const Anatomy& parts = drum.anatomy;
  if (parts.radius == 0 || parts.has_ball || parts.has_apex || parts.is_slab) return found;

  const Vec3& normal = found.primary.normal;
  add_cap_points(*box, box_is_a ? pose_a : pose_b, exact::Solid::of(drum, drum_pose), drum_pose,
                 box_is_a ? -normal : normal, found);
  for (std::size_t i = 0; i < found.count && !box_is_a; ++i) {
    std::swap(found.points[i].a, found.points[i].b);
  }
  return found;
}

std::optional<Contact> support_contact(const Shape& a, const Pose& pose_a, const Vec3& direction,
                                       const Triangle& b, const Pose& pose_b) {
  if (direction == Vec3{}) throw InvalidInput("direction", "is zero, so it has no direction");
  const StrictFloats strict;
  RoomyReals numbers;
  Reals& reals = numbers.reals;
  const FixedShapeData& shape = FixedShapeData::of(a);
  const RealTriangle triangle = exact_triangle(reals, b);
  RealVec normal = normal_of(triangle);
  if (shape.is_degenerate || is_zero(normal)) return std::nullopt;

  const ExactPose frame_a(reals, pose_a);
  const ExactPose frame_b(reals, pose_b);
  const RealVec way = exactly(reals, direction);
  if (sign(dot(normal, frame_b.rotation.to_local(way))) > 0) normal = -normal;
  const FractionVec farthest = farthest_point(reals, exact::Solid::of(shape, pose_a),
                                              balanced(frame_a.rotation.to_local(way)));
  const PointOverPlane over(farthest, frame_a, frame_b, normal, triangle[0]);
  if (sign(over.sunk) < 0 || !projects_into(over.point, triangle)) return std::nullopt;
  return over.fixed_contact(pose_a, pose_b);
}

}  // namespace abut::fixed
