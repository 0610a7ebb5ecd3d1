#pragma once

#include <compare>
#include <cstdint>

#include "convex/exact/skeleton.hpp"
#include "convex/exact/solid.hpp"
#include "number/real_vec.hpp"

namespace abut::detail::exact {

/// A part of a body's boundary. Each direction is supported by exactly one site.
struct Site {
  enum class Kind : std::uint8_t {
    cap,    ///< The skeleton's face toward a pole of the disc; `branch` is 1 for the positive one.
    face,   ///< Face `vertex` of the skeleton.
    ridge,  ///< The edge from `vertex` to `other`. A slab's has a `branch` on each side.
    cell,   ///< The vertex, or the rim about it.
  };

  Kind kind = Kind::cell;
  Index vertex = 0;
  Index other = 0;
  Index branch = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the implicit comparison with 0
  friend auto operator<=>(const Site&, const Site&) = default;
};

/// The circle of directions that a ridge supports a part of. On it, the body's support is
/// n·anchor + lift |n|.
struct Ridge {
  RealVec axis;
  RealVec anchor;
  Real lift;
  /// A cone's side is a small circle. All others are perpendicular to `axis`.
  bool is_small = false;
};

/// How far a test goes.
enum class Effort : std::uint8_t {
  doubles,  ///< It passes unless doubles show that it fails.
  exact,
};

/// One of the two shapes, turned but not moved, in exact numbers. Shape A is mirrored through its
/// position, so that the two add up to B - A. Lengths are scaled to clear all denominators.
class Body {
 public:
  /// `unit` is a power of two that brings the pair's size near 1.
  Body(Reals& reals, const Solid& solid, bool is_mirrored, double unit);

  /// Completes the body. From here on, lengths are times `unit` and both bodies' weights.
  void clear_denominator(Real other_weight);

  [[nodiscard]] RealVec vertex(Index index) const;
  [[nodiscard]] Ridge ridge(const Site& site) const;
  /// The direction that a cap or face supports.
  [[nodiscard]] RealVec normal(const Site& site) const;
  /// A direction across `axis`: that of the frame's X, or else of its Z.
  [[nodiscard]] RealVec representative(const RealVec& axis) const;
  [[nodiscard]] RealVec up() const;
  /// A vector along the world's axes, in the shape's own frame.
  [[nodiscard]] FractionVec in_own_frame(const FractionVec& world) const;
  /// The point of a cell that supports n, in the shape's own frame and the input's units. A
  /// coordinate that does not depend on n is free of it here, and so is cheap to round.
  [[nodiscard]] FractionVec own_support(Index vertex, const RealVec& n) const;

  /// Whether the ridge or cell is the site for n. For a ridge, n must be on its circle.
  [[nodiscard]] bool supports(const Site& site, const RealVec& n, Effort effort) const;
  /// A vertex of the site for n, found by climbing from `start`.
  [[nodiscard]] Index highest_vertex(const RealVec& n, Index start) const;
  [[nodiscard]] Site locate(const RealVec& n, Index highest) const;

  /// The support of the vertex or rim, without the ball.
  [[nodiscard]] Real height(Index index, const RealVec& n) const;

  /// Whether the ridge is swept by the disc along its axis, and whether it is swept across it.
  [[nodiscard]] bool is_side(const Site& ridge) const;
  [[nodiscard]] bool has_branches(const Site& ridge) const;

  const Solid& solid;
  Skeleton skeleton;
  Real weight;
  Real ball;

  struct Disc {
    RealVec axis;
    Real axis_length;
    Real radius;
    /// radius / axis_length
    Real reach;
  };
  /// Only if the skeleton has one.
  Disc disc;

  /// Only for a cone, to a scale of their own.
  struct Slope {
    Real radius;
    Real height;
    Real slant;
  };
  Slope slope;

 private:
  [[nodiscard]] RealVec local_vertex(Index index) const;
  [[nodiscard]] RealVec direction(Skeleton::Span span) const;
  /// A positive multiple of the vertex `to` less its neighbour `from`, in the body's frame.
  [[nodiscard]] RealVec local_edge(Index from, Index to) const;
  /// The sign of the apex's height over the rim's.
  [[nodiscard]] int apex_side(const RealVec& n, Effort effort) const;
  [[nodiscard]] RealVec across() const;

  Reals& reals_;
  bool is_mirrored_;
  double unit_;
  RealRotation rotation_;
  RealVec axis_;
  Real axis_length_;
  Real other_weight_;
};

}  // namespace abut::detail::exact
