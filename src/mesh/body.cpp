#include "abut/body.hpp"

#include "abut/bounding.hpp"
#include "mesh/body_data.hpp"
#include "mesh/shells.hpp"
#include "predicate/triangle_relation.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

std::vector<std::uint32_t> seeds_of(const MeshData& mesh, const Shells& shells) {
  std::vector<std::uint32_t> seeds;
  for (const Shell& shell : shells.list) seeds.push_back(shell.first_facet);
  std::vector<bool> has_area(seeds.size());
  for (std::uint32_t facet = 0; facet < mesh.facets.size(); ++facet) {
    const std::uint32_t shell = shells.facet_shell[facet];
    if (has_area[shell] || !view_of(mesh.triangle(facet))) continue;
    has_area[shell] = true;
    seeds[shell] = facet;
  }
  return seeds;
}

Envelope envelope_of(const Shape& shape, const Core& core) {
  if (core.kind == CoreKind::round) {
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

Body::Body(const Mesh& mesh) {
  const StrictFloats strict;
  const Shells shells = find_shells(MeshData::of(mesh));
  data_ = std::make_shared<const BodyData>(
      BodyData{.mesh = mesh,
               .closed = std::ranges::all_of(shells.list, &Shell::closed),
               .wound_alike = shells.wound_alike,
               .seeds = seeds_of(MeshData::of(mesh), shells)});
}

Body::Body(const Shape& shape) {
  const StrictFloats strict;
  BodyData data = {.shape = shape};
  const Core& core = ShapeData::of(shape).prepared.core();
  if (core.kind != CoreKind::half_space) data.envelope.emplace(envelope_of(shape, core));
  data_ = std::make_shared<const BodyData>(std::move(data));
}

const Mesh* Body::mesh() const noexcept { return data_->mesh ? &*data_->mesh : nullptr; }
const Shape* Body::shape() const noexcept { return data_->shape ? &*data_->shape : nullptr; }
bool Body::is_closed() const noexcept { return data_->closed; }

Bounds detail::world_bounds(const Body& body, const Pose& pose) {
  return body.mesh() ? world_bounds(place(*body.mesh(), pose).placed) : bounds(*body.shape(), pose);
}

}  // namespace abut
