#include "body/exact_gap.hpp"

#include "convex/exact/optimum.hpp"
#include "convex/exact/witnesses.hpp"

namespace abut::detail {
namespace {

// The position takes up to 97 bits, which two doubles hold.
exact::Solid moved_solid(const fixed::Shape& shape, const fixed::Pose& pose,
                         const fixed::Vec3& move, Fixed64 time) {
  const auto part = [&](Fixed64 start, Fixed64 step) {
    const Int128 fine = Int128{start.raw} * Fixed64::one().raw + Int128{step.raw} * time.raw;
    const auto rounded = static_cast<double>(fine);
    return exact::Scalar{0x1p-32 * rounded,
                         0x1p-32 * static_cast<double>(fine - static_cast<Int128>(rounded))};
  };
  const exact::Scalar x = part(pose.position.x, move.x);
  const exact::Scalar y = part(pose.position.y, move.y);
  const exact::Scalar z = part(pose.position.z, move.z);
  exact::Solid solid = exact::Solid::of(FixedShapeData::of(shape), pose);
  solid.position = {{x.rounded, y.rounded, z.rounded}, {x.rest, y.rest, z.rest}};
  return solid;
}

}  // namespace

ExactGap::ExactGap(const FixedPiece& a, const FixedPiece& b, const fixed::Vec3& move, Fixed64 time)
    : shape_a_(a.exact_shape()),
      shape_b_(b.exact_shape()),
      pose_b_(*b.pose),
      a_(moved_solid(shape_a_, *a.pose, move, time)),
      b_(exact::Solid::of(FixedShapeData::of(shape_b_), *b.pose)),
      pair_(numbers_.reals, a_, b_) {}

exact::Candidate ExactGap::optimum(const Vec3& hint) const {
  return exact::find_optimum(pair_, {.hint = hint});
}

std::vector<Vec3> ExactGap::face_normals() const {
  std::vector<Vec3> normals = FixedShapeData::of(shape_b_).polytope.normals;
  const Pose turn = twin_of(pose_b_, pose_b_.position);
  for (Vec3& normal : normals) normal = turn.rotation.matrix() * normal;
  return normals;
}

exact::Candidate ExactGap::along_face(std::size_t face) const {
  const auto& [a, b] = pair_.bodies;
  const auto index = static_cast<Index>(face);
  const RealVec n = b.normal({exact::Site::Kind::face, index});
  const Real height = dot(n, pair_.offset) + a.height(a.highest_vertex(n, 0), n) +
                      b.height(b.skeleton.face(index)[0], n);
  const Real length = norm(n);
  return {n, length, {height, length}};
}

FractionVec ExactGap::arm_of_b(const exact::Candidate& optimum) const {
  return exact::find_witnesses(pair_, optimum)[1];
}

}  // namespace abut::detail
