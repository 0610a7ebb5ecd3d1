#pragma once

#include <cstddef>
#include <vector>

#include "abut/curve.hpp"
#include "abut/fixed_shape.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/scene.hpp"
#include "abut/shape.hpp"
#include "c/call.hpp"

// The handles, and conversions from C's arrays of doubles.

struct abut_mesh {
  abut::Mesh value;
};

struct abut_curve {
  abut::Curve value;
};

struct abut_shape {
  abut::Shape value;
};

struct abut_fixed_shape {
  abut::fixed::Shape value;
};

struct abut_body {
  abut::Body value;
};

struct abut_scene {
  abut::Scene value;
};

namespace abut::detail::c {

inline Vec3 vec3(const double* xyz) { return {xyz[0], xyz[1], xyz[2]}; }

inline void store(const Vec3& from, double* to) {
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
}

std::vector<Vec3> vec3_list(const double* xyz, std::size_t count, const char* name);

abut_pose plain_pose(const Pose& pose);

/// The identity for null.
Pose pose_of(const abut_pose* pose, const char* name);

}  // namespace abut::detail::c
