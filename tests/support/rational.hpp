#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "abut/geometry.hpp"

// Geometry in GMP's rationals, sharing no code with the library.
namespace abut::test {

template <class Number>
struct GmpVec {
  Number x, y, z;

  GmpVec(const Vec3& v) : x(v.x), y(v.y), z(v.z) {}
  GmpVec(Number a, Number b, Number c) : x(std::move(a)), y(std::move(b)), z(std::move(c)) {}

  GmpVec operator-(const GmpVec& b) const { return {x - b.x, y - b.y, z - b.z}; }
  GmpVec operator*(const Number& s) const { return {x * s, y * s, z * s}; }
  [[nodiscard]] Number dot(const GmpVec& b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] GmpVec cross(const GmpVec& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

using RationalVec = GmpVec<mpq_class>;
using IntegerVec = GmpVec<mpz_class>;

/// A point over a positive divisor. Unlike rationals, it spends no time on common factors.
struct DividedVec {
  IntegerVec point;
  mpz_class divisor;

  [[nodiscard]] bool is_shorter_than(const DividedVec& b) const {
    return point.dot(point) * (b.divisor * b.divisor) < b.point.dot(b.point) * (divisor * divisor);
  }
};

/// The origin's projection on the span of up to four points, if it is strictly inside their
/// simplex.
inline std::optional<DividedVec> nearest_inside(const std::vector<const IntegerVec*>& simplex) {
  const IntegerVec& p = *simplex[0];
  if (simplex.size() == 1) return DividedVec{p, 1};
  const IntegerVec& q = *simplex[1];
  if (simplex.size() == 2) {
    const IntegerVec edge = q - p;
    if (edge.dot(p) >= 0 || edge.dot(q) <= 0) return std::nullopt;
    return DividedVec{edge.cross(p.cross(edge)), edge.dot(edge)};
  }
  const IntegerVec& r = *simplex[2];
  const std::array sides = {p.cross(q), q.cross(r), r.cross(p)};
  const IntegerVec normal = (q - p).cross(r - p);
  const mpz_class height = normal.dot(p);
  if (simplex.size() == 3) {
    if (std::ranges::any_of(sides, [&](const IntegerVec& side) { return side.dot(normal) <= 0; }))
      return std::nullopt;
    return DividedVec{normal * height, normal.dot(normal)};
  }
  const auto excludes = [&](const IntegerVec& side) { return side.dot(*simplex[3]) * height >= 0; };
  if (std::ranges::any_of(sides, excludes)) return std::nullopt;
  return DividedVec{Vec3{}, 1};
}

/// The nearest point of the points' convex hull, by the Gilbert-Johnson-Keerthi iteration.
inline DividedVec nearest_to_origin(const std::vector<IntegerVec>& points) {
  std::vector<const IntegerVec*> simplex = {points.data()};
  DividedVec nearest = {points[0], 1};
  std::vector<mpz_class> heights(points.size());
  for (;;) {
    for (std::size_t i = 0; i < points.size(); ++i) heights[i] = nearest.point.dot(points[i]);
    const auto lowest = std::min_element(heights.begin(), heights.end());
    if (*lowest * nearest.divisor >= nearest.point.dot(nearest.point)) return nearest;
    const std::vector<const IntegerVec*> old = simplex;
    for (unsigned subset = 0; subset < 1U << old.size(); ++subset) {
      std::vector<const IntegerVec*> trial = {&points[lowest - heights.begin()]};
      for (std::size_t i = 0; i < old.size(); ++i) {
        if ((subset >> i & 1) != 0) trial.push_back(old[i]);
      }
      std::optional<DividedVec> x = nearest_inside(trial);
      if (x && x->is_shorter_than(nearest)) {
        nearest = std::move(*x);
        simplex = trial;
      }
    }
  }
}

/// Between the convex hulls of two point sets.
inline mpq_class exact_squared_distance(std::span<const Vec3> a, std::span<const Vec3> b) {
  // Every coordinate is a whole multiple of 2^-shift.
  int shift = 0;
  const auto exponent = [](double x) { return x == 0 ? 0 : std::ilogb(x) - 52; };
  for (const auto& points : {a, b}) {
    for (const Vec3& p : points)
      shift = std::max({shift, -exponent(p.x), -exponent(p.y), -exponent(p.z)});
  }
  const auto whole = [&](double x) -> mpz_class {
    return mpz_class(std::ldexp(x, -exponent(x))) << static_cast<unsigned>(shift + exponent(x));
  };
  const auto scaled = [&](const Vec3& p) { return IntegerVec(whole(p.x), whole(p.y), whole(p.z)); };
  std::vector<IntegerVec> differences;
  differences.reserve(a.size() * b.size());
  for (const Vec3& p : a) {
    const IntegerVec from = scaled(p);
    for (const Vec3& q : b) differences.push_back(from - scaled(q));
  }
  const auto [point, divisor] = nearest_to_origin(differences);
  mpq_class square(point.dot(point), divisor * divisor << static_cast<unsigned>(2 * shift));
  square.canonicalize();
  return square;
}

/// |value - √square|, from a square root of 256 bits.
inline double root_error(double value, const mpq_class& square) {
  const mpf_class root(sqrt(mpf_class(square, 256)), 256);
  return mpf_class(abs(root - value), 256).get_d();
}

/// |value - the exact distance|.
inline double distance_error(double value, std::span<const Vec3> a, std::span<const Vec3> b) {
  return root_error(value, exact_squared_distance(a, b));
}

}  // namespace abut::test
