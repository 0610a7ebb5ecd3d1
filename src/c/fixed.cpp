// Numbers and contacts in Q32.32.

#include <vector>

#include "abut/fixed_manifold.hpp"
#include "c/values.hpp"

namespace abut::detail::c {
namespace {

fixed::Vec3 fixed_vec3(const abut_fixed* xyz) { return {{xyz[0]}, {xyz[1]}, {xyz[2]}}; }

void store_raw(const fixed::Vec3& from, abut_fixed* to) {
  to[0] = from.x.raw;
  to[1] = from.y.raw;
  to[2] = from.z.raw;
}

void store_if_it_fits(const std::optional<fixed::Vec3>& value, abut_bool* fits, abut_fixed* to) {
  store_if_present(value, fits, "fits", [&](const fixed::Vec3& from) { store_raw(from, to); });
}

fixed::Pose fixed_pose_of(const abut_fixed_pose* pose, const char* name) {
  if (pose == nullptr) return {};
  const abut_fixed* q = pose->quat_wxyz;
  try {
    return {fixed_vec3(pose->position), fixed::Quaternion{{q[0]}, {q[1]}, {q[2]}, {q[3]}}};
  } catch (const InvalidInput& error) {
    refuse_part(name, error);
  }
}

fixed::Anchor anchor_of(const abut_fixed_anchor* anchor, const char* name) {
  return {fixed_pose_of(&required(anchor, name)->frame, name),
          {fixed_vec3(anchor->terms[0]), fixed_vec3(anchor->terms[1])}};
}

abut_fixed_pose plain_fixed(const fixed::Pose& pose) {
  const fixed::Quaternion& q = pose.rotation.quaternion();
  abut_fixed_pose result{.quat_wxyz = {q.w.raw, q.x.raw, q.y.raw, q.z.raw}};
  store_raw(pose.position, result.position);
  return result;
}

abut_fixed_anchor plain_fixed(const fixed::Anchor& anchor) {
  abut_fixed_anchor result{.frame = plain_fixed(anchor.frame)};
  store_raw(anchor.terms[0], result.terms[0]);
  store_raw(anchor.terms[1], result.terms[1]);
  return result;
}

abut_fixed_contact plain_fixed(const fixed::Contact& found) {
  static_assert(int{ABUT_OVERLAPPING} == static_cast<int>(fixed::Relation::overlapping));
  abut_fixed_contact result{.depth = found.depth.raw,
                            .anchor_a = plain_fixed(found.anchor_a),
                            .anchor_b = plain_fixed(found.anchor_b),
                            .relation = static_cast<abut_relation>(found.relation),
                            .depth_is_clamped = found.depth_is_clamped};
  if (found.relation == fixed::Relation::degenerate) result.relation = ABUT_DEGENERATE;
  store_raw(found.normal, result.normal);
  return result;
}

}  // namespace

}  // namespace abut::detail::c

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_fixed_from_text(const char* text, abut_fixed* result) {
  return answer(result, "result", [&] { return Fixed64::from_text(required(text, "text")).raw; });
}

abut_status abut_fixed_from_double(double value, abut_fixed* result) {
  return answer(result, "result", [&] { return Fixed64::from_double(value).raw; });
}

double abut_fixed_to_double(abut_fixed value) { return Fixed64{value}.to_double(); }

abut_fixed abut_fixed_multiply(abut_fixed a, abut_fixed b) { return (Fixed64{a} * Fixed64{b}).raw; }

abut_fixed abut_fixed_divide(abut_fixed a, abut_fixed b) { return (Fixed64{a} / Fixed64{b}).raw; }

abut_status abut_fixed_pose_from_yaw(const abut_fixed position[3], abut_fixed radians,
                                     abut_fixed_pose* pose) {
  return answer(pose, "pose", [&] {
    return plain_fixed(fixed::Pose{fixed_vec3(required(position, "position")),
                                   fixed::Rotation::from_yaw({radians})});
  });
}

abut_status abut_fixed_shape_contact(const abut_fixed_shape* a, const abut_fixed_pose* pose_a,
                                     const abut_fixed_shape* b, const abut_fixed_pose* pose_b,
                                     abut_fixed_contact* result) {
  return answer(result, "result", [&] {
    return plain_fixed(fixed::contact(held(a, "a"), fixed_pose_of(pose_a, "pose_a"), held(b, "b"),
                                      fixed_pose_of(pose_b, "pose_b")));
  });
}

abut_status abut_fixed_shape_manifold(const abut_fixed_shape* a, const abut_fixed_pose* pose_a,
                                      const abut_fixed_shape* b, const abut_fixed_pose* pose_b,
                                      abut_fixed_manifold* result) {
  return answer(result, "result", [&] {
    const fixed::Manifold found = fixed::manifold(held(a, "a"), fixed_pose_of(pose_a, "pose_a"),
                                                  held(b, "b"), fixed_pose_of(pose_b, "pose_b"));
    abut_fixed_manifold spread{.primary = plain_fixed(found.primary)};
    for (const fixed::AnchorPair& pair : found) {
      spread.anchors_a[spread.count] = plain_fixed(pair.a);
      spread.anchors_b[spread.count++] = plain_fixed(pair.b);
    }
    return spread;
  });
}

abut_status abut_fixed_anchor_point(const abut_fixed_anchor* anchor, const abut_fixed_pose* frame,
                                    abut_bool* fits, abut_fixed point[3]) {
  return call([&] {
    store_if_it_fits(anchor_of(anchor, "anchor").in_frame(fixed_pose_of(frame, "frame")), fits,
                     required(point, "point"));
  });
}

abut_status abut_fixed_anchor_offset(const abut_fixed_anchor* a, const abut_fixed_anchor* b,
                                     abut_bool* fits, abut_fixed offset[3]) {
  return call([&] {
    store_if_it_fits(anchor_of(a, "a").offset_from(anchor_of(b, "b")), fits,
                     required(offset, "offset"));
  });
}

abut_status abut_fixed_anchor_offset_along(const abut_fixed_anchor* a, const abut_fixed_anchor* b,
                                           const abut_fixed direction[3], abut_bool* fits,
                                           abut_fixed* offset) {
  return call([&] {
    required(offset, "offset");
    const fixed::Vec3 along = fixed_vec3(required(direction, "direction"));
    store_if_present(anchor_of(a, "a").offset_along(anchor_of(b, "b"), along), fits, "fits",
                     [&](Fixed64 length) { *offset = length.raw; });
  });
}

}  // extern "C"
