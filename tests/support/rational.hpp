#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "abut/geometry.hpp"

// Geometry in GMP's rationals, sharing no code with the library.
namespace abut::test {

struct RationalVec {
  mpq_class x, y, z;

  RationalVec(const Vec3& v) : x(v.x), y(v.y), z(v.z) {}
  RationalVec(mpq_class a, mpq_class b, mpq_class c)
      : x(std::move(a)), y(std::move(b)), z(std::move(c)) {}

  RationalVec operator-(const RationalVec& b) const { return {x - b.x, y - b.y, z - b.z}; }
  RationalVec operator*(const mpq_class& s) const { return {x * s, y * s, z * s}; }
  [[nodiscard]] mpq_class dot(const RationalVec& b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] RationalVec cross(const RationalVec& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

/// The origin's projection on the span of up to four points, if it is strictly inside their
/// simplex.
inline std::optional<RationalVec> nearest_inside(const std::vector<RationalVec>& simplex) {
  const std::size_t n = simplex.size() - 1;
  std::vector<std::vector<mpq_class>> rows(n);
  for (std::size_t i = 0; i < n; ++i) {
    const RationalVec span = simplex[i + 1] - simplex[0];
    for (std::size_t j = 0; j < n; ++j) rows[i].push_back(span.dot(simplex[j + 1] - simplex[0]));
    rows[i].emplace_back(-span.dot(simplex[0]));
  }
  for (std::size_t i = 0; i < n; ++i) {
    if (rows[i][i] == 0) return std::nullopt;
    for (std::size_t j = 0; j < n; ++j) {
      const mpq_class factor = rows[j][i] / rows[i][i];
      for (std::size_t k = 0; k <= n && j != i; ++k) rows[j][k] -= factor * rows[i][k];
    }
  }
  RationalVec nearest = simplex[0];
  mpq_class rest = 1;
  for (std::size_t i = 0; i < n; ++i) {
    const mpq_class weight = rows[i][n] / rows[i][i];
    rest -= weight;
    if (weight <= 0 || rest <= 0) return std::nullopt;
    nearest = nearest - (simplex[0] - simplex[i + 1]) * weight;
  }
  return nearest;
}

/// Between the convex hulls of two point sets, by the Gilbert-Johnson-Keerthi iteration.
inline mpq_class exact_squared_distance(std::span<const Vec3> a, std::span<const Vec3> b) {
  std::vector<RationalVec> points;
  for (const Vec3& p : a) {
    for (const Vec3& q : b) points.push_back(RationalVec(p) - q);
  }
  std::vector<RationalVec> simplex = {points[0]};
  RationalVec nearest = points[0];
  for (;;) {
    const RationalVec entering = *std::min_element(
        points.begin(), points.end(),
        [&](const auto& p, const auto& q) { return nearest.dot(p) < nearest.dot(q); });
    if (nearest.dot(entering) >= nearest.dot(nearest)) return nearest.dot(nearest);
    const std::vector<RationalVec> old = simplex;
    for (unsigned subset = 0; subset < 1U << old.size(); ++subset) {
      std::vector<RationalVec> trial = {entering};
      for (std::size_t i = 0; i < old.size(); ++i) {
        if ((subset >> i & 1) != 0) trial.push_back(old[i]);
      }
      const std::optional<RationalVec> x = nearest_inside(trial);
      if (x && x->dot(*x) < nearest.dot(nearest)) {
        nearest = *x;
        simplex = trial;
      }
    }
  }
}

/// |value - the exact distance|, from a square root of 256 bits.
inline double distance_error(double value, std::span<const Vec3> a, std::span<const Vec3> b) {
  const mpf_class root(sqrt(mpf_class(exact_squared_distance(a, b), 256)), 256);
  return mpf_class(abs(root - value), 256).get_d();
}

}  // namespace abut::test
