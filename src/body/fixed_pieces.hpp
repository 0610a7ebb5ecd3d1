#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "abut/fixed_body.hpp"
#include "abut/fixed_proximity.hpp"
#include "convex/query.hpp"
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

  /// For the exact queries. It allocates for a facet. A triangle without area becomes its hull.
  [[nodiscard]] fixed::Shape exact_shape() const;

  /// A facet's corners along the world's axes, measured from `origin`. Without a rotation each is
  /// rounded once. With one, it is within 2^-48 of the larger of itself and the corner in its
  /// frame.
  [[nodiscard]] Triangle twin_triangle(const fixed::Vec3& origin) const;
};

/// A piece in doubles, measured from `origin`. It refers to the piece's body.
class PieceTwin {
 public:
  PieceTwin(const FixedPiece& piece, const fixed::Vec3& origin);

  [[nodiscard]] BodyView view() const {
    return shape_ ? BodyView(*shape_, pose_) : BodyView(*triangle_, pose_);
  }
  /// More than any of its points is off the exact one, with a few roundings to spare.
  [[nodiscard]] double error() const { return error_; }

 private:
  const Shape* shape_ = nullptr;
  std::optional<TriangleCore> triangle_;
  Pose pose_;
  double error_ = 0;
};

/// A shape, whose facet is 0, or that facet of a mesh.
FixedPiece piece_of(fixed::BodyRef body, const fixed::Pose& pose, std::size_t facet = 0,
                    std::size_t id = 0);

bool has_volume(const fixed::Shape& shape);

/// A world box that holds the body, with room for all rounding.
Bounds twin_bounds(fixed::BodyRef body, const fixed::Pose& pose);

/// Appends, by ascending facet, every piece that meets the world box, and a few others. The list is
/// the same on every machine.
void add_pieces_near(fixed::BodyRef body, const fixed::Pose& pose, const Bounds& box,
                     std::vector<FixedPiece>& pieces, std::size_t id = 0);

/// Exact, and never `degenerate`. It is quick, and does not allocate, unless the two are within
/// rounding of touching.
fixed::Relation relation_of(const FixedPiece& a, const FixedPiece& b);

inline fixed::Relation relation_to(const fixed::Shape& shape, const fixed::Pose& pose,
                                   const FixedPiece& piece) {
  return relation_of(piece_of(shape, pose), piece);
}

/// For a shape that enters no facet of the mesh: whether it is in the mesh's inside.
bool lies_inside(const fixed::Shape& shape, const fixed::Pose& pose, const fixed::Mesh& mesh,
                 const fixed::Pose& mesh_pose);

/// The same for a point at a pose, and a twin that is turned about the origin. Neither is rounded.
bool lies_inside(const Vec3& point, const Pose& pose, const Mesh& mesh, const Rotation& turn);

}  // namespace abut::detail
