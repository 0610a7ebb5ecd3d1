#pragma once

#include <array>
#include <cstddef>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/proximity.hpp"
#include "abut/shape.hpp"

namespace abut {

/// A point of each shape, in the world frame, with point_a - point_b = distance * normal within
/// 1e-9 of the pair's scale.
struct ContactPoint {
  Vec3 point_a;
  Vec3 point_b;
  double distance = 0;

  friend bool operator==(const ContactPoint&, const ContactPoint&) = default;
};

/// One to four points that span the area where two shapes meet, and their one normal.
struct Manifold {
  /// From `b` toward `a`.
  Vec3 normal;
  std::size_t count = 0;
  /// The first is a deepest one, and the others follow it around the area.
  std::array<ContactPoint, 4> points{};

  [[nodiscard]] const ContactPoint* begin() const { return points.data(); }
  [[nodiscard]] const ContactPoint* end() const { return points.data() + count; }

  friend bool operator==(const Manifold&, const Manifold&) = default;
};

/// Spreads `found`, the answer of `proximity` for the same shapes and poses, over the faces, caps,
/// edges or sides that meet there. Where nothing flat or straight does, it is the witnesses alone.
///
/// A point counts if its distance is at most `margin` above zero, or above the gap of shapes that
/// are apart. Throws InvalidInput if `margin` is negative or not finite.
[[nodiscard]] ABUT_API Manifold manifold(const Shape& a, const Pose& pose_a, const Shape& b,
                                         const Pose& pose_b, const Proximity& found,
                                         double margin = 0);

}  // namespace abut
