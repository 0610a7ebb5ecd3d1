#pragma once

#include <cmath>

#include "math/vec.hpp"

namespace abut::detail {

/// The hull of up to four parallel discs, of which one may be an apex.
struct Round {
  Vec3 centre;
  /// The discs' unit normal.
  Vec3 axis;
  /// A slab's unit direction across `axis`; zero for the others.
  Vec3 along;
  double radius = 0;
  double half_height = 0;
  double half_length = 0;
  /// On the side below an apex the unit normal has `rise` along the axis and `spread` across it.
  double rise = 0;
  double spread = 1;
  /// Its upper disc is a point. Its radius and height are not zero.
  bool has_apex = false;
  bool is_slab = false;
};

struct Disc {
  Vec3 centre;
  double radius = 0;
};

inline int disc_count(const Round& round) { return round.is_slab ? 4 : 2; }

/// Bit 0 of the index chooses the upper end, and bit 1 the far end along a slab.
inline Disc disc(const Round& round, int index) {
  const bool upper = (index & 1) != 0;
  Vec3 centre = round.centre + (upper ? round.half_height : -round.half_height) * round.axis;
  if (round.is_slab) {
    centre = centre + ((index & 2) != 0 ? round.half_length : -round.half_length) * round.along;
  }
  return {centre, upper && round.has_apex ? 0 : round.radius};
}

/// A squared length below which a vector has lost bits to underflow, and so has no direction.
inline constexpr double least_square = 0x1p-960;

inline double support_value(const Round& round, const Vec3& n) {
  const double up = round.half_height * dot(n, round.axis);
  const double out = round.radius * norm(cross(round.axis, n));
  const double base = dot(n, round.centre);
  if (round.has_apex) return base + std::max(up, out - up);
  if (!round.is_slab) return base + std::abs(up) + out;
  return base + std::abs(up) + round.half_length * std::abs(dot(n, round.along)) + out;
}

inline Vec3 support_point(const Round& round, const Vec3& n) {
  const double up = dot(n, round.axis);
  const Vec3 tangent = cross(round.axis, n);
  const double sine = std::sqrt(squared_norm(tangent) + least_square);
  const Vec3 spoke = (round.radius / sine) * cross(tangent, round.axis);
  if (round.has_apex) {
    const Vec3 lift = round.half_height * round.axis;
    const bool apex = 2 * round.half_height * up > round.radius * sine;
    return apex ? round.centre + lift : round.centre - lift + spoke;
  }
  Vec3 centre = round.centre + std::copysign(round.half_height, up) * round.axis;
  if (round.is_slab) {
    centre = centre + std::copysign(round.half_length, dot(n, round.along)) * round.along;
  }
  return centre + spoke;
}

}  // namespace abut::detail
