#pragma once

#include "abut/pose.hpp"
#include "shape/shape_data.hpp"

// The exact stage for shapes in doubles. It needs no other stage; docs/exact-stage.md has the
// method. Callers hold a StrictFloats.
namespace abut::detail::exact {

/// The distance is within an ulp of the exact one, and the vectors within a few roundings of an
/// exact solution.
struct Answer {
  /// Of the exact distance.
  int sign = 0;
  double distance = 0;
  Vec3 normal;
  Vec3 point_a;
  Vec3 point_b;
};

/// `hint` is a guess at the normal, of any length, or zero. A wrong one costs only time.
///
/// Two half-spaces that do not face each other have the distance -infinity, b's normal, and b's
/// position for both points.
Answer solve(const ShapeData& a, const Pose& pose_a, const ShapeData& b, const Pose& pose_b,
             const Vec3& hint = {});

/// The sign of the signed distance less a finite threshold.
int compare_distance(const ShapeData& a, const Pose& pose_a, const ShapeData& b, const Pose& pose_b,
                     double threshold, const Vec3& hint = {});

/// `solve` by trying every candidate, with no shortcut and no culling. For tests.
Answer solve_exhaustively(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                          const Pose& pose_b);

}  // namespace abut::detail::exact
