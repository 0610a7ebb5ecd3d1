#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "abut/geometry.hpp"
#include "shape/topology.hpp"

namespace abut::detail {

/// A convex hull with its coordinates.
struct Polytope : Topology {
  /// Exactly the given points that are corners.
  std::vector<Vec3> vertices;
  /// Each face's outward unit normal, within a few ulps of the exact one however thin the face.
  /// The exact one is (b - a) × (c - a) for any three corners in order.
  std::vector<Vec3> normals;
  /// For each axis along which it is a right prism, or across which it is a polygon: the faces
  /// toward that axis's negative and positive ends.
  std::array<std::optional<std::array<Index, 2>>, 3> end_faces;
};

/// The exact hull of one or more valid points.
Polytope make_polytope(std::span<const Vec3> points);

}  // namespace abut::detail
