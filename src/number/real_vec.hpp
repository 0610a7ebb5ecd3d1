#pragma once

#include "number/real.hpp"
#include "number/vector.hpp"

namespace abut::detail {

using RealVec = Vector<Real>;

inline RealVec operator*(double factor, const RealVec& a) { return a.x.owner().number(factor) * a; }
inline Real squared_norm(const RealVec& a) { return dot(a, a); }
inline Real norm(const RealVec& a) { return sqrt(dot(a, a)); }

/// The part of `a` across the axis, times the axis's squared length.
inline RealVec reject(const RealVec& a, const RealVec& axis) { return cross(axis, cross(a, axis)); }

bool is_zero(const RealVec& a);

/// An exact point or vector. The denominator is positive.
struct FractionVec {
  RealVec numerator;
  Real denominator;
};

FractionVec operator+(const FractionVec& a, const FractionVec& b);
inline FractionVec operator-(const FractionVec& a) { return {-a.numerator, a.denominator}; }

/// The rotation of a non-zero quaternion q, as the matrix |q|² R and the number |q|².
struct RealRotation {
  RealRotation(Real w, const RealVec& v);

  /// `weight` times the rotated vector.
  [[nodiscard]] RealVec to_world(const RealVec& local) const;
  /// `weight` times the vector rotated back.
  [[nodiscard]] RealVec to_local(const RealVec& world) const;

  std::array<RealVec, 3> rows;
  Real weight;
};

}  // namespace abut::detail
