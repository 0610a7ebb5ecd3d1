#pragma once

#include <span>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut {

class Mesh;

/// The world box of a posed shape. It holds the exact shape, and is larger than it need be by at
/// most 1e-14 of the shape's size and the rounding of world coordinates. That of a half-space is
/// infinite.
[[nodiscard]] ABUT_API Bounds bounds(const Shape& shape, const Pose& pose = {});

/// The least world box that holds a posed mesh. `Body::bounds` is quicker and looser.
[[nodiscard]] ABUT_API Bounds bounds(const Mesh& mesh, const Pose& pose = {});

/// Throws InvalidInput if there is no point, or a coordinate is not finite or is beyond
/// `max_coordinate`.
[[nodiscard]] ABUT_API Bounds bounds(std::span<const Vec3> points);

/// A box at a pose, ready for any query.
struct OrientedBox {
  Box box;
  Pose pose;

  friend bool operator==(const OrientedBox&, const OrientedBox&) = default;
};

/// A small box that holds all the points. It is the best of many orientations, the axis-aligned one
/// among them, and need not be the smallest there is. Throws as `bounds` does.
[[nodiscard]] ABUT_API OrientedBox fit_box(std::span<const Vec3> points);

/// The same for a shape, in its own frame. A round shape's box follows its axis.
/// Throws InvalidInput for a half-space.
[[nodiscard]] ABUT_API OrientedBox fit_box(const Shape& shape);

}  // namespace abut
