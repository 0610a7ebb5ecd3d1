#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "abut/curve.hpp"
#include "abut/fixed_shape.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/scene_overlaps.hpp"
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

std::vector<Pose> pose_list(const abut_pose* poses, std::size_t count, const char* name);

abut_proximity plain_proximity(const Proximity& found);
abut_body_answer plain_body_answer(const Proximity& found);
abut_overlap plain_overlap(const Overlap& found);
abut_separation plain_separation(const Separation& found);

/// A list as C gives it.
struct PoseArray {
  const abut_pose* poses;
  std::size_t count;

  [[nodiscard]] std::vector<Pose> read(const char* name) const {
    return pose_list(poses, count, name);
  }
};

/// Stores `plain` of each answer of `query(a, poses_a, b, poses_b)`.
template <class Poses = PoseArray, class Handle, class Result, class Query, class Plain>
abut_status answer_batch(const Handle* a, Poses poses_a, const Handle* b, Poses poses_b,
                         Result* results, const Query& query, const Plain& plain) {
  return call([&] {
    // Against one pose, this would ask for no result where the caller expects one.
    for (const auto& [list, name] :
         {std::pair(poses_a, "count_a"), std::pair(poses_b, "count_b")}) {
      if (list.poses == nullptr && list.count == 0 && poses_a.count != poses_b.count) {
        throw InvalidInput(name, "is 0 for a NULL list: give 1 for a body that stays put");
      }
    }
    required(results, std::min(poses_a.count, poses_b.count), "results");
    const auto found =
        query(held(a, "a"), poses_a.read("poses_a"), held(b, "b"), poses_b.read("poses_b"));
    for (std::size_t i = 0; i < found.size(); ++i) results[i] = plain(found[i]);
  });
}

/// Stores a new array with `plain` of each of what `query` returns, and its length.
template <class Result, class Query, class Plain>
abut_status answer_list(Result** list, const char* name, std::size_t* count, const Query& query,
                        const Plain& plain) {
  if (list != nullptr) *list = nullptr;
  return answer(list, name, [&] {
    required(count, "count");
    const auto found = query();
    auto* results = static_cast<Result*>(::operator new(found.size() * sizeof(Result)));
    std::ranges::transform(found, results, plain);
    *count = found.size();
    return results;
  });
}

}  // namespace abut::detail::c
