#pragma once

#include <cstddef>
#include <vector>

#include "abut/fixed_body.hpp"
#include "abut/fixed_proximity.hpp"
#include "shape/twin.hpp"

// The convex pieces of bodies in Q32.32. Doubles count raw units, and callers hold StrictFloats.
namespace abut::detail {

/// A whole shape, or one facet of a mesh, at its body's pose. It refers to the body and the pose.
struct FixedPiece {
  /// Null for a facet.
  const fixed::Shape* shape = nullptr;
  /// A facet's, in the body's frame. It may have no area.
  fixed::Triangle corners;
  const fixed::Pose* pose = nullptr;
  std::size_t facet = 0;
  /// Its id, in a scene.
  std::size_t body = 0;

  /// For the exact queries. A facet allocates, and is never `degenerate`.
  [[nodiscard]] fixed::Shape exact_shape() const;

  /// A facet's corners along the world's axes, measured from `origin`. Without a rotation each is
  /// rounded once. With one, it is within 2^-48 of the larger of itself and the corner in its
  /// frame.
  [[nodiscard]] Triangle twin_triangle(const fixed::Vec3& origin) const;
};

/// A world box that holds the body, with room for all rounding.
Bounds twin_bounds(fixed::BodyRef body, const fixed::Pose& pose);

/// Appends, by ascending facet, every piece that meets the world box, and a few others. The list is
/// the same on every machine.
void add_pieces_near(fixed::BodyRef body, const fixed::Pose& pose, const Bounds& box,
                     std::vector<FixedPiece>& pieces, std::size_t id = 0);

/// Exact. It is quick, and does not allocate, unless the two are within rounding of touching.
fixed::Relation relation_to(const fixed::Shape& shape, const fixed::Pose& pose,
                            const FixedPiece& piece);

/// For a shape that enters no facet of the mesh: whether it is in the mesh's inside.
bool lies_inside(const fixed::Shape& shape, const fixed::Pose& pose, const fixed::Mesh& mesh,
                 const fixed::Pose& mesh_pose);

}  // namespace abut::detail
