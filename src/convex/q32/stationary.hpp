#pragma once

#include <array>

#include "math/vec.hpp"

// The conditions for a local minimum of h on two given features, linearised: the chord X lies along
// the normal, and each edge lies across it. docs/convex-method.md derives the bounds.
namespace abut::detail::floating {

/// A rim's share of the second derivative of h: weight * tangent tangentᵀ.
struct RimBend {
  Vec3 tangent;
  double weight = 0;
};

struct Linearised {
  Vec3 normal;
  /// normal · X, and what is left of X.
  double value = 0;
  Vec3 miss;
  /// The sum of both features' edges is at most two. Each has a unit direction, a length, and the
  /// sine of its angle with the contact plane.
  int edge_count = 0;
  std::array<Vec3, 2> edges;
  std::array<double, 2> lengths{};
  std::array<double, 2> tilts{};
  std::array<RimBend, 2> rims;

  /// How fast the rims' points move as the normal turns, and how fast that changes.
  double rim_speed = 0;
  double rim_twist = 0;
  /// The least sine between the normal and a rim's axis.
  double least_sine = 1;
  /// How fast an edge turns with the normal: not zero only for a cone's side.
  double edge_speed = 0;
};

struct NewtonStep {
  Vec3 turn;
  /// Along each edge, as a fraction of it.
  std::array<double, 2> shares{};
};

NewtonStep newton_step(const Linearised& at);

/// Where the exact stationary point lies. Infinite if that cannot be proven.
struct ErrorBox {
  /// Bounds the error of the normal, and the sum of the errors along the edges.
  double angle = 0;
  double slide = 0;
};

/// `rounding` bounds the relative error of the numbers behind `at`, whose size is `scale`.
ErrorBox enclose(const Linearised& at, double rounding, double scale);

/// Within this angle of the stationary point, h is higher everywhere else. `clearance` is the
/// least distance from a witness to the end of its edge or the boundary of its face.
double isolation_angle(const Linearised& at, double clearance, bool on_one_face);

}  // namespace abut::detail::floating
