#include "abut/body.hpp"

#include "abut/bounding.hpp"
#include "body/envelope.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/shape_data.hpp"
#include "solid/solid.hpp"

namespace abut {

using namespace detail;

namespace {

Envelope envelope_of(const Shape& shape, const Core& core) {
  if (core.has_discs()) {
    const Round& round = core.round;
    const Vec3 u = round.is_slab ? round.along : perpendicular(round.axis);
    return {round.centre,
            u,
            cross(round.axis, u),
            {round.half_length, 0, round.half_height},
            round.radius};
  }
  if (core.is_box) return {.half = abs(core.vertices[0])};
  if (core.ball > 0) {
    const Vec3 u = core.half_length > 0 ? core.direction : Vec3{1, 0, 0};
    return {core.centre, u, perpendicular(u), {core.half_length, 0, 0}, 0, core.ball};
  }
  const auto [box, pose] = fit_box(shape);
  const Matrix3 axes = transposed(pose.rotation.matrix());
  return {pose.position.vec(), axes[0], axes[1], box.half_extents};
}

}  // namespace

Bounds Body::bounds(const Pose& pose) const {
  const StrictFloats strict;
  return world_bounds(*this, pose);
}

bool Body::is_closed() const { return !mesh() || Solid::of(*mesh()).is_closed; }
bool Body::has_inside() const { return !mesh() || Solid::of(*mesh()).has_inside; }

const BoxTree& detail::envelope_tree(const Shape& shape) {
  const ShapeData& data = ShapeData::of(shape);
  return data.envelope.get([&] { return BoxTree(envelope_of(shape, data.prepared.core())); });
}

Bounds detail::world_bounds(BodyRef body, const Pose& pose) {
  if (body.cloud) {
    const Bounds own = body.cloud->bounds();
    const Matrix3& turn = pose.rotation.matrix();
    const Vec3 half = Matrix3{abs(turn[0]), abs(turn[1]), abs(turn[2])} * (own.max - centre(own));
    const Vec3 middle = to_world(pose, centre(own));
    return grown({middle - half, middle + half}, 0x1p-48 * (max_abs(own) + max_abs(middle)));
  }
  return body.mesh ? world_bounds(place(*body.mesh, pose).placed) : bounds(*body.shape, pose);
}

}  // namespace abut
