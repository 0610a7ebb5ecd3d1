#pragma once

#include <vector>

#include "abut/fixed_scene.hpp"
#include "c/values.hpp"

// The handles in Q32.32, and conversions from and to C's arrays of raw values.

struct abut_fixed_mesh {
  abut::fixed::Mesh value;
};

struct abut_fixed_body {
  abut::fixed::Body value;
};

struct abut_fixed_scene {
  abut::fixed::Scene value;
};

namespace abut::detail::c {

inline fixed::Vec3 fixed_vec3(const abut_fixed* xyz) { return {{xyz[0]}, {xyz[1]}, {xyz[2]}}; }

inline void store_raw(const fixed::Vec3& from, abut_fixed* to) {
  to[0] = from.x.raw;
  to[1] = from.y.raw;
  to[2] = from.z.raw;
}

inline void store_raw(const fixed::Rotation& from, abut_fixed* to) {
  const auto& [w, x, y, z] = from.quaternion();
  to[0] = w.raw;
  store_raw(fixed::Vec3{x, y, z}, to + 1);
}

std::vector<fixed::Vec3> fixed_vec3_list(const abut_fixed* xyz, std::size_t count,
                                         const char* name);

/// The identity for null.
fixed::Pose fixed_pose_of(const abut_fixed_pose* pose, const char* name);
std::vector<fixed::Pose> fixed_pose_list(const abut_fixed_pose* poses, std::size_t count,
                                         const char* name);

/// All bodies for null.
fixed::Filter filter_of(const abut_fixed_filter* filter);

abut_fixed_pose plain_fixed(const fixed::Pose& pose);
abut_fixed_anchor plain_fixed(const fixed::Anchor& anchor);
abut_relation plain_fixed(fixed::Relation relation);
abut_fixed_proximity plain_fixed(const fixed::Proximity& found);
abut_fixed_contact plain_fixed(const fixed::Contact& found);

}  // namespace abut::detail::c
