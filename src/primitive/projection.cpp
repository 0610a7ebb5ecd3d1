#include "primitive/projection.hpp"

#include "math/vec.hpp"

namespace abut::detail {
namespace {

// A span whose square is less than this is covered, to 2^-200, by its own boundary.
constexpr double negligible_square = 0x1p-400;

Vec3 rounded(const WideVec& a) { return {a.x.high, a.y.high, a.z.high}; }

DoubleDouble scaled(const DoubleDouble& a, double scale) { return {scale * a.high, scale * a.low}; }

DoubleDouble wide_dot(const WideVec& a, const WideVec& b) {
  return sum_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

WideVec minus_multiple(const WideVec& w, const DoubleDouble& s, const WideVec& u) {
  return {w.x - s * u.x, w.y - s * u.y, w.z - s * u.z};
}

bool in_unit_interval(const DoubleDouble& s) {
  return s.high >= 0 && (s.high < 1 || (s.high == 1 && s.low <= 0));
}

Projection with_residual(double s, double t, const WideVec& residual) {
  const Vec3 near = rounded(residual);
  if (near == Vec3{}) return {s, t, near, 0};
  const double scale = unit_scale(max_abs(near));
  const WideVec unit = {scaled(residual.x, scale), scaled(residual.y, scale),
                        scaled(residual.z, scale)};
  return {s, t, near, rounded_root(wide_dot(unit, unit)) / scale};
}

}  // namespace

WideVec exact_span(const Vec3& from, const Vec3& to, double scale) {
  return {scaled(exact_sum(to.x, -from.x), scale), scaled(exact_sum(to.y, -from.y), scale),
          scaled(exact_sum(to.z, -from.z), scale)};
}

Projection project_on_point(const WideVec& w) { return with_residual(0, 0, w); }

std::optional<Projection> project_on_edge(const WideVec& w, const WideVec& u) {
  const DoubleDouble uu = wide_dot(u, u);
  if (uu.high < negligible_square) return std::nullopt;
  const DoubleDouble s = wide_dot(w, u) / uu;
  if (!in_unit_interval(s)) return std::nullopt;
  return with_residual(s.high, 0, minus_multiple(w, s, u));
}

// Modified Gram-Schmidt: u is removed from both v and w before anything else is asked of them, so a
// small angle between u and v magnifies no error in the residual.
std::optional<Projection> project_on_region(const WideVec& w, const WideVec& u, const WideVec& v,
                                            Region region) {
  const DoubleDouble uu = wide_dot(u, u);
  if (uu.high < negligible_square) return std::nullopt;
  const DoubleDouble v_along = wide_dot(v, u) / uu;
  const DoubleDouble w_along = wide_dot(w, u) / uu;
  const WideVec v_across = minus_multiple(v, v_along, u);
  const WideVec w_across = minus_multiple(w, w_along, u);

  const DoubleDouble vv = wide_dot(v_across, v_across);
  if (vv.high < negligible_square) return std::nullopt;
  const DoubleDouble t = wide_dot(w_across, v_across) / vv;
  if (!in_unit_interval(t)) return std::nullopt;
  const DoubleDouble s = w_along - t * v_along;
  if (!in_unit_interval(s)) return std::nullopt;
  if (region == Region::triangle && !in_unit_interval(s + t)) return std::nullopt;
  return with_residual(s.high, t.high, minus_multiple(w_across, t, v_across));
}

}  // namespace abut::detail
