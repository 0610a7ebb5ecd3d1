#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "convex/exact/approximate.hpp"
#include "convex/faces/patch_data.hpp"
#include "convex/faces/projection.hpp"
#include "math/vec.hpp"
#include "number/fixed_rounding.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/fixed_shape_data.hpp"

// docs/convex-method.md has the proof of the certificate.
namespace abut {

using namespace detail;

namespace {

using RealSegment = std::array<RealVec, 2>;

bool is_clear_of(const RealVec& point, const RealSegment& segment, Real square_radius) {
  const RealVec step = segment[1] - segment[0];
  const RealVec offset = point - segment[0];
  if (sign(dot(offset, step)) <= 0) return sign(squared_norm(offset) - square_radius) >= 0;
  const RealVec beyond = point - segment[1];
  if (sign(dot(beyond, step)) >= 0) return sign(squared_norm(beyond) - square_radius) >= 0;
  return sign(squared_norm(cross(offset, step)) - square_radius * squared_norm(step)) >= 0;
}

// The points within the depth of a chord of the shape, seen along the plane's normal. The chord
// runs from the deepest point to as far above the plane as that is below it.
class Tube {
 public:
  Tube(const PointOverPlane& low, const PointOverPlane& high) : normal_(low.normal) {
    // With a the depth and b the other end's height, the chord is the share 2a / (a + b).
    const Real a = low.sunk * high.point.denominator;
    const Real b = high.sunk * low.point.denominator;
    const RealVec start = high.point.denominator * low.point.numerator;
    const RealVec end = low.point.denominator * high.point.numerator;
    per_ = (a + b) * low.point.denominator * high.point.denominator;
    chord_ = {cross(normal_, (a + b) * start), cross(normal_, (b - a) * start + 2.0 * a * end)};
    square_radius_ = square((a + b) * a);
    is_point_ = is_zero(chord_[1] - chord_[0]);
  }

  [[nodiscard]] bool misses_interior(const RealVec& from, const RealVec& to) const {
    const RealSegment side = {per_ * cross(normal_, from), per_ * cross(normal_, to)};
    if (!is_clear_of(chord_[0], side, square_radius_)) return false;
    return is_point_ || (is_clear_of(chord_[1], side, square_radius_) &&
                         is_clear_of(side[0], chord_, square_radius_) &&
                         is_clear_of(side[1], chord_, square_radius_) &&
                         !(splits(side, chord_) && splits(chord_, side)));
  }

 private:
  [[nodiscard]] bool splits(const RealSegment& line, const RealSegment& ends) const {
    const RealVec left = cross(normal_, line[1] - line[0]);
    return sign(dot(left, ends[0] - line[0])) * sign(dot(left, ends[1] - line[0])) < 0;
  }

  RealVec normal_;
  Real per_;
  RealSegment chord_;
  Real square_radius_;
  bool is_point_ = false;
};

// Of the plane's two normals, the one whose y is positive, or else its x, or else its z.
RealVec upward(const RealVec& normal) {
  for (const Real part : {normal.y, normal.x, normal.z}) {
    if (sign(part) != 0) return sign(part) * normal;
  }
  return normal;
}

// The shorter way out along the plane's normal. It clears every triangle, so none is deeper.
template <class Result>
struct FaceExit {
  bool is_off_the_plane = false;
  /// The shape reaches the plane, but not through it.
  bool only_touches = false;
  /// Only in Q32.32.
  Fixed64 depth;
  /// If it is certified.
  std::optional<Result> contact;
};

// `finish(deepest, triangle, frame_b)` rounds a certified exit.
template <class Result, class Data, class AnyPose, class Finish>
FaceExit<Result> find_face_exit(const exact::Solid& solid, const AnyPose& pose_a, const Data& patch,
                                const AnyPose& pose_b, const Finish& finish) {
  if (solid.anatomy.is_half_space) return {};
  RoomyReals numbers;
  Reals& reals = numbers.reals;
  const ExactPose frame_a(reals, pose_a);
  const ExactPose frame_b(reals, pose_b);
  const RealTriangle seed = exact_triangle(reals, patch.triangles[patch.filled[0]]);
  const auto deepest_under = [&](const RealVec& normal) {
    const RealVec way = balanced(frame_a.rotation.to_local(frame_b.rotation.to_world(-normal)));
    return PointOverPlane(farthest_point(reals, solid, way), frame_a, frame_b, normal, seed[0]);
  };
  PointOverPlane low = deepest_under(upward(normal_of(seed)));
  PointOverPlane high = deepest_under(-low.normal);
  if (sign(low.sunk) < 0 || sign(high.sunk) < 0) return {.is_off_the_plane = true};
  if (sign(low.sunk * high.point.denominator - high.sunk * low.point.denominator) > 0) {
    std::swap(low, high);
  }
  FaceExit<Result> found = {.only_touches = sign(low.sunk) == 0};
  if constexpr (Data::is_fixed) found.depth = saturated(nearest_integer(low.depth()));
  const auto holder = std::ranges::find_if(patch.filled, [&](std::size_t i) {
    const Reals::Scope scope(reals);
    return projects_into(low.point, exact_triangle(reals, patch.triangles[i]));
  });
  if (holder == patch.filled.end()) return found;
  if (!found.only_touches) {
    const Tube tube(low, high);
    for (const auto& [from, to] : patch.border) {
      const Reals::Scope scope(reals);
      if (!tube.misses_interior(exactly(reals, from), exactly(reals, to))) return found;
    }
  }
  found.contact = finish(low, *holder, frame_b);
  return found;
}

}  // namespace

std::optional<PatchContact> patch_contact(const Shape& a, const Pose& pose_a, const FlatPatch& b,
                                          const Pose& pose_b) {
  const StrictFloats strict;
  const auto& patch = FlatPatchData<FlatPatch>::of(b);
  const auto finish = [&](const PointOverPlane& low, std::size_t triangle, const ExactPose& frame) {
    const auto in_world = [&](const FractionVec& local) {
      const FractionVec arm = {frame.rotation.to_world(local.numerator),
                               frame.rotation.weight * local.denominator};
      return approximate(arm) + pose_b.position.vec();
    };
    return PatchContact{true,
                        triangle,
                        sign(low.sunk) > 0 ? Relation::overlapping : Relation::touching,
                        0 - approximate(low.depth()),
                        approximate_direction(frame.rotation.to_world(low.normal)),
                        in_world(low.point),
                        in_world(low.foot())};
  };
  const auto face = find_face_exit<PatchContact>(exact::Solid::of(ShapeData::of(a), pose_a), pose_a,
                                                 patch, pose_b, finish);
  if (face.is_off_the_plane || face.contact) return face.contact;

  const auto rank = [](const auto& c) { return std::tuple(c.relation, -c.distance); };
  std::optional<PatchContact> best;
  for (std::size_t i = 0; i < patch.shapes.size(); ++i) {
    if (!intersects(a, pose_a, patch.shapes[i], pose_b)) continue;
    const Proximity found = proximity(a, pose_a, patch.shapes[i], pose_b);
    if (best && rank(found) <= rank(*best)) continue;
    best = {false, i, found.relation, found.distance, found.normal, found.point_a, found.point_b};
    if (face.only_touches) break;
  }
  return best;
}

std::optional<fixed::PatchContact> fixed::patch_contact(const Shape& a, const Pose& pose_a,
                                                        const FlatPatch& b, const Pose& pose_b) {
  const StrictFloats strict;
  const auto& patch = FlatPatchData<FlatPatch>::of(b);
  const FixedShapeData& shape = FixedShapeData::of(a);
  if (shape.is_degenerate) return std::nullopt;
  const auto finish = [&](const PointOverPlane& low, std::size_t triangle, const ExactPose&) {
    return PatchContact{true, triangle, low.fixed_contact(pose_a, pose_b)};
  };
  const auto face =
      find_face_exit<PatchContact>(exact::Solid::of(shape, pose_a), pose_a, patch, pose_b, finish);
  if (face.is_off_the_plane || face.contact) return face.contact;

  const auto rank = [](const Contact& c) {
    return std::tuple(c.relation, c.depth, c.depth_is_clamped);
  };
  // A saturated depth may be clamped, which ranks highest.
  const auto deepest = std::tuple(face.only_touches ? Relation::touching : Relation::overlapping,
                                  face.depth, face.depth == Fixed64::max());
  std::optional<PatchContact> best;
  for (const std::size_t i : patch.filled) {
    const Contact found = contact(a, pose_a, patch.shapes[i], pose_b);
    if (!found.in_contact() || (best && rank(found) <= rank(best->contact))) continue;
    best = {false, i, found};
    if (rank(found) == deepest) break;
  }
  return best;
}

}  // namespace abut
