#pragma once

#include <array>

#include "abut/fixed_contact.hpp"
#include "convex/exact/solid.hpp"
#include "math/fixed_values.hpp"

// A shape's farthest point over a plane, in exact numbers.
namespace abut::detail {

using RealTriangle = std::array<RealVec, 3>;

template <class Given>
RealTriangle exact_triangle(Reals& reals, const Given& triangle) {
  const auto& [a, b, c] = triangle.points;
  return {exactly(reals, a), exactly(reals, b), exactly(reals, c)};
}

// The same direction or point, with numbers near 1 where they are free to be, so that the doubles
// that filter its products stay in range.
RealVec balanced(const RealVec& direction);
FractionVec balanced(const FractionVec& point);

/// Zero if the triangle has no area.
inline RealVec normal_of(const RealTriangle& t) {
  return balanced(cross(t[1] - t[0], t[2] - t[0]));
}

/// Whether a point projects into a closed triangle that has an area.
bool projects_into(const FractionVec& point, const RealTriangle& triangle);

/// A bounded shape's farthest point along a direction that is not zero, both in its own frame. Of a
/// level cap or core it is the middle, of a cone's side the apex, and of a polytope the first
/// vertex.
FractionVec farthest_point(Reals& reals, const exact::Solid& solid, const RealVec& direction);

/// A point of shape A, and a plane of B with its normal toward A's side.
struct PointOverPlane {
  /// In A's frame.
  FractionVec own;
  /// In B's frame, as are the rest.
  FractionVec point;
  RealVec normal;
  /// How far the point is behind the plane, times its denominator and the normal's length.
  Real sunk;

  PointOverPlane(const FractionVec& in_a, const ExactPose& a, const ExactPose& b,
                 const RealVec& plane_normal, const RealVec& on_plane)
      : own(in_a),
        point(balanced(b.to_local(a.to_world(in_a)))),
        normal(plane_normal),
        sunk(dot(normal, point.denominator * on_plane - point.numerator)) {}

  [[nodiscard]] Fraction depth() const { return {sunk, point.denominator * norm(normal)}; }

  [[nodiscard]] FractionVec foot() const {
    const Real square = squared_norm(normal);
    return {square * point.numerator + sunk * normal, square * point.denominator};
  }

  /// For a point that is not in front of the plane.
  [[nodiscard]] fixed::Contact fixed_contact(const fixed::Pose& a, const fixed::Pose& b) const;
};

}  // namespace abut::detail
