// Numbers and contacts in Q32.32.

#include <functional>
#include <string>

#include "abut/fixed_manifold.hpp"
#include "abut/fixed_proximity.hpp"
#include "c/fixed_values.hpp"

namespace abut::detail::c {
namespace {

void store_if_it_fits(const std::optional<fixed::Vec3>& value, abut_bool* fits, abut_fixed* to) {
  store_if_present(value, fits, "fits", [&](const fixed::Vec3& from) { store_raw(from, to); });
}

fixed::Vec3 given_vector(const abut_fixed* xyz, const char* name) {
  return fixed_vec3(required(xyz, name));
}

fixed::Rotation given_rotation(const abut_fixed* wxyz, const char* name) {
  const abut_fixed* q = required(wxyz, name);
  try {
    return fixed::Quaternion{{q[0]}, {q[1]}, {q[2]}, {q[3]}};
  } catch (const InvalidInput& error) {
    refuse_part(name, error);
  }
}

/// Stores the vector or rotation that `query` returns.
template <class Query>
abut_status answer_raw(abut_fixed* result, const Query& query) {
  return call([&] {
    required(result, "result");
    store_raw(query(), result);
  });
}

/// For an operation on two vectors, which are checked in order.
template <class Operation>
auto of_vectors(const abut_fixed* a, const abut_fixed* b, const Operation& operation) {
  const fixed::Vec3 first = given_vector(a, "a");
  return operation(first, given_vector(b, "b"));
}

fixed::Anchor anchor_of(const abut_fixed_anchor* anchor, const char* name) {
  return {fixed_pose_of(&required(anchor, name)->frame, name),
          {fixed_vec3(anchor->terms[0]), fixed_vec3(anchor->terms[1])}};
}

}  // namespace

fixed::Pose fixed_pose_of(const abut_fixed_pose* pose, const char* name) {
  if (pose == nullptr) return {};
  return {fixed_vec3(pose->position), given_rotation(pose->quat_wxyz, name)};
}

abut_fixed_pose plain_fixed(const fixed::Pose& pose) {
  abut_fixed_pose result{};
  store_raw(pose.rotation, result.quat_wxyz);
  store_raw(pose.position, result.position);
  return result;
}

abut_fixed_anchor plain_fixed(const fixed::Anchor& anchor) {
  abut_fixed_anchor result{.frame = plain_fixed(anchor.frame)};
  store_raw(anchor.terms[0], result.terms[0]);
  store_raw(anchor.terms[1], result.terms[1]);
  return result;
}

abut_relation plain_fixed(fixed::Relation relation) {
  static_assert(int{ABUT_OVERLAPPING} == static_cast<int>(fixed::Relation::overlapping));
  if (relation == fixed::Relation::degenerate) return ABUT_DEGENERATE;
  return static_cast<abut_relation>(relation);
}

abut_fixed_proximity plain_fixed(const fixed::Proximity& found) {
  abut_fixed_proximity result{.distance = found.distance.raw,
                              .anchor_a = plain_fixed(found.anchor_a),
                              .anchor_b = plain_fixed(found.anchor_b),
                              .facet_a = found.facet_a,
                              .facet_b = found.facet_b,
                              .relation = plain_fixed(found.relation),
                              .distance_is_clamped = found.distance_is_clamped};
  store_raw(found.normal, result.normal);
  return result;
}

abut_fixed_contact plain_fixed(const fixed::Contact& found) {
  abut_fixed_contact result{.depth = found.depth.raw,
                            .anchor_a = plain_fixed(found.anchor_a),
                            .anchor_b = plain_fixed(found.anchor_b),
                            .relation = plain_fixed(found.relation),
                            .depth_is_clamped = found.depth_is_clamped};
  store_raw(found.normal, result.normal);
  return result;
}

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

abut_fixed abut_fixed_from_integer(int64_t value) { return Fixed64::from_integer(value).raw; }

abut_status abut_fixed_to_text(abut_fixed value, char* buffer, size_t capacity) {
  return call([&] {
    const std::string text = Fixed64{value}.to_text();
    if (capacity <= text.size()) throw InvalidInput("capacity", "is too small for " + text);
    text.copy(required(buffer, "buffer"), text.size());
    buffer[text.size()] = 0;
  });
}

abut_fixed abut_fixed_add(abut_fixed a, abut_fixed b) { return (Fixed64{a} + Fixed64{b}).raw; }

abut_fixed abut_fixed_subtract(abut_fixed a, abut_fixed b) { return (Fixed64{a} - Fixed64{b}).raw; }

abut_fixed abut_fixed_negate(abut_fixed a) { return (-Fixed64{a}).raw; }

abut_fixed abut_fixed_absolute(abut_fixed a) { return abs(Fixed64{a}).raw; }

abut_fixed abut_fixed_sqrt(abut_fixed a) { return sqrt(Fixed64{a}).raw; }

abut_fixed abut_fixed_multiply(abut_fixed a, abut_fixed b) { return (Fixed64{a} * Fixed64{b}).raw; }

abut_fixed abut_fixed_divide(abut_fixed a, abut_fixed b) { return (Fixed64{a} / Fixed64{b}).raw; }

abut_status abut_fixed_vector_add(const abut_fixed a[3], const abut_fixed b[3],
                                  abut_fixed result[3]) {
  return answer_raw(result, [&] { return of_vectors(a, b, std::plus{}); });
}

abut_status abut_fixed_vector_subtract(const abut_fixed a[3], const abut_fixed b[3],
                                       abut_fixed result[3]) {
  return answer_raw(result, [&] { return of_vectors(a, b, std::minus{}); });
}

abut_status abut_fixed_vector_multiply(const abut_fixed a[3], abut_fixed factor,
                                       abut_fixed result[3]) {
  return answer_raw(result, [&] { return Fixed64{factor} * given_vector(a, "a"); });
}

abut_status abut_fixed_vector_divide(const abut_fixed a[3], abut_fixed divisor,
                                     abut_fixed result[3]) {
  return answer_raw(result, [&] { return given_vector(a, "a") / Fixed64{divisor}; });
}

abut_status abut_fixed_dot(const abut_fixed a[3], const abut_fixed b[3], abut_fixed* result) {
  return answer(result, "result", [&] { return of_vectors(a, b, fixed::dot).raw; });
}

abut_status abut_fixed_cross(const abut_fixed a[3], const abut_fixed b[3], abut_fixed result[3]) {
  return answer_raw(result, [&] { return of_vectors(a, b, fixed::cross); });
}

abut_status abut_fixed_length(const abut_fixed a[3], abut_fixed* result) {
  return answer(result, "result", [&] { return fixed::length(given_vector(a, "a")).raw; });
}

abut_status abut_fixed_normalized(const abut_fixed a[3], abut_fixed result[3]) {
  return answer_raw(result, [&] { return fixed::normalized(given_vector(a, "a")); });
}

abut_status abut_fixed_rotate(const abut_fixed quat_wxyz[4], const abut_fixed vector[3],
                              abut_fixed result[3]) {
  return answer_raw(result, [&] {
    return given_rotation(quat_wxyz, "quat_wxyz").rotate(given_vector(vector, "vector"));
  });
}

abut_status abut_fixed_compose_rotations(const abut_fixed outer[4], const abut_fixed inner[4],
                                         abut_fixed result[4]) {
  return answer_raw(result, [&] {
    const fixed::Rotation last = given_rotation(outer, "outer");
    return fixed::compose(last, given_rotation(inner, "inner"));
  });
}

abut_status abut_fixed_inverse_rotation(const abut_fixed quat_wxyz[4], abut_fixed result[4]) {
  return answer_raw(result, [&] { return fixed::inverse(given_rotation(quat_wxyz, "quat_wxyz")); });
}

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

abut_status abut_fixed_shape_proximity(const abut_fixed_shape* a, const abut_fixed_pose* pose_a,
                                       const abut_fixed_shape* b, const abut_fixed_pose* pose_b,
                                       abut_fixed_proximity* result) {
  return answer(result, "result", [&] {
    return plain_fixed(fixed::proximity(held(a, "a"), fixed_pose_of(pose_a, "pose_a"), held(b, "b"),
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
