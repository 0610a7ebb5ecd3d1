#pragma once

#include "body/fixed_pieces.hpp"
#include "convex/exact/pair.hpp"
#include "math/exact_values.hpp"

namespace abut::detail {

/// Two pieces in exact numbers, for what the rounded queries do not tell. Lengths count raw units.
class ExactGap {
 public:
  /// The piece `a` is moved by `time * move`, without rounding.
  ExactGap(const FixedPiece& a, const FixedPiece& b, const fixed::Vec3& move = {},
           Fixed64 time = {});

  /// The direction, from `b` toward `a`, of the signed distance. `hint` only saves time.
  [[nodiscard]] exact::Candidate optimum(const Vec3& hint) const;

  /// The unit normals of the flat faces of `b`, along the world's axes, if it is a polytope.
  [[nodiscard]] std::vector<Vec3> face_normals() const;
  /// The direction of one of those, and its height. The sites are unset.
  [[nodiscard]] exact::Candidate along_face(std::size_t face) const;

  /// How far `a` lies beyond `b` in that direction. It is negative if they overlap along it.
  [[nodiscard]] Fraction gap(const exact::Candidate& along) const {
    return pair_.distance(along.height);
  }
  /// The point of `b` that goes with the optimum, along the world's axes from its position.
  [[nodiscard]] FractionVec arm_of_b(const exact::Candidate& optimum) const;

  [[nodiscard]] Reals& reals() const { return pair_.reals; }

 private:
  fixed::Shape shape_a_;
  fixed::Shape shape_b_;
  const fixed::Pose& pose_b_;
  RoomyReals numbers_;
  exact::Solid a_;
  exact::Solid b_;
  exact::Pair pair_;
};

}  // namespace abut::detail
