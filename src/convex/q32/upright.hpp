#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "convex/q32/contact.hpp"

// What the parts of the Q32.32 filter share, and its route for upright poses. Lengths count raw
// units.
namespace abut::detail::floating {

/// Below this every length, and half of it, is a double, and `nearest_integer` is exact.
inline constexpr double largest_scale = 0x1p50;

inline double nearest_integer(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// Whether its parts are surely the raw values themselves.
inline bool is_short(const Quaternion& q) {
  return std::max(std::abs(q.w), max_abs(Vec3{q.x, q.y, q.z})) <= largest_scale;
}

/// A query in doubles, with b at the origin.
struct RoughQuery {
  const FixedShapeData& a;
  const FixedShapeData& b;
  Quaternion turn_a;
  Quaternion turn_b;
  Vec3 between;
  double scale;
  FixedWants wants;
};

/// What the caller must judge, if a part stood in for a shape.
struct UprightExit {
  Vec3 normal;
  double clearance = 0;
};

/// Sets the relation and the numbers of `contact`. It is empty if the shapes, or their `parts`,
/// are not upright, or if a bit stays in doubt.
std::optional<UprightExit> round_upright(const RoughQuery& query,
                                         const std::array<upright::Part, 2>& parts,
                                         fixed::Proximity& contact);

}  // namespace abut::detail::floating
