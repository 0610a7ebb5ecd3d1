#include "convex/q32/stationary.hpp"

#include <algorithm>
#include <cmath>

#include "math/bounds.hpp"
#include "math/vec.hpp"

namespace abut::detail::floating {
namespace {

/// The second derivative of h on the sphere, applied to a tangent.
Vec3 bend(const Linearised& at, const Vec3& v) {
  const auto& [p, q] = at.rims;
  return p.weight * dot(p.tangent, v) * p.tangent + q.weight * dot(q.tangent, v) * q.tangent -
         at.value * v;
}

/// Bound the second and third derivatives.
double most_bend(const Linearised& at) { return std::abs(at.value) + at.rim_speed; }
double most_twist(const Linearised& at) { return 12 * (std::abs(at.value) + at.rim_twist); }

double edge_sine(const Linearised& at) { return dot(cross(at.edges[0], at.edges[1]), at.normal); }

/// With no edge, the second derivative's trace and determinant.
struct Curvatures {
  explicit Curvatures(const Linearised& at) {
    const auto& [p, q] = at.rims;
    const double sine = dot(cross(p.tangent, q.tangent), at.normal);
    trace = p.weight + q.weight - 2 * at.value;
    determinant = p.weight * q.weight * sine * sine - at.value * (p.weight + q.weight - at.value);
  }

  double trace;
  double determinant;
};

/// A lower bound on the second derivative along the directions that the edges leave free.
double least_bend(const Linearised& at) {
  const double error = 0x1p-30 * most_bend(at);
  if (at.edge_count == 1) {
    const Vec3 free = cross(at.normal, at.edges[0]);
    return dot(free, bend(at, free)) - error;
  }
  const Curvatures c(at);
  const double product = c.determinant - error * most_bend(at);
  return c.trace > 0 ? product / c.trace : 0;
}

}  // namespace

NewtonStep newton_step(const Linearised& at) {
  if (at.edge_count == 0) {
    // The adjugate of a 2×2 matrix is its trace less itself.
    const Curvatures c(at);
    return {(1 / c.determinant) * (bend(at, at.miss) - c.trace * at.miss)};
  }
  const Vec3 across_first = cross(at.normal, at.edges[0]);
  if (at.edge_count == 1) {
    const Vec3 level = -at.tilts[0] * at.edges[0];
    const double free =
        -dot(across_first, at.miss + bend(at, level)) / dot(across_first, bend(at, across_first));
    const Vec3 turn = level + free * across_first;
    return {turn, {-dot(at.edges[0], at.miss + bend(at, turn)) / at.lengths[0]}};
  }
  const double inverse = 1 / edge_sine(at);
  const std::array<Vec3, 2> duals = {inverse * cross(at.edges[1], at.normal),
                                     inverse * across_first};
  const Vec3 turn = -at.tilts[0] * duals[0] - at.tilts[1] * duals[1];
  const Vec3 miss = at.miss + bend(at, turn);
  return {turn, {-dot(duals[0], miss) / at.lengths[0], -dot(duals[1], miss) / at.lengths[1]}};
}

ErrorBox enclose(const Linearised& at, double rounding, double scale) {
  const double miss = std::abs(at.miss.x) + std::abs(at.miss.y) + std::abs(at.miss.z) +
                      rounding * (scale + at.rim_speed);
  const double tilt =
      std::abs(at.tilts[0]) + std::abs(at.tilts[1]) + rounding * (at.edge_count + at.edge_speed);
  const double stiffness = at.edge_count == 2 ? std::abs(edge_sine(at)) - 0x1p-40 : least_bend(at);
  const double inverse = 1 / stiffness;
  const double angle = inverse * (at.edge_count == 2 ? tilt : miss + most_bend(at) * tilt) +
                       (at.edge_count == 1 ? tilt : 0);
  const double slide =
      (miss + most_bend(at) * angle) * (at.edge_count == 2 ? 2 * inverse : at.edge_count);

  // If the terms of second order are this small, Newton's map takes a box half as large again as
  // its first step into itself.
  const double coupling = 1 + at.edge_speed;
  const bool linear = 8 * angle * (most_twist(at) * angle + coupling * slide) <= miss &&
                      (at.edge_count == 0 || 8 * coupling * angle * angle <= tilt) &&
                      16 * angle <= at.least_sine;
  if (!(stiffness > 0 && linear)) return {infinity, infinity};
  return {1.5 * angle, 1.5 * slide};
}

double isolation_angle(const Linearised& at, double clearance, bool on_one_face) {
  constexpr double widest = 0.125;
  if (at.edge_count == 2) {
    const double room = on_one_face ? clearance : clearance * std::abs(edge_sine(at));
    return std::min(widest, room / at.value);
  }
  const double bend = least_bend(at);
  const double angle = std::min({widest, at.least_sine / 4, bend / most_twist(at)});
  if (at.edge_count == 0) return angle;
  const double room =
      at.edge_speed > 0 ? std::min(clearance, bend / (8 * at.edge_speed)) : clearance;
  return std::min(angle, room / (4 * most_bend(at)));
}

}  // namespace abut::detail::floating
