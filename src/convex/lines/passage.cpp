#include "convex/lines/passage.hpp"

#include "convex/exact/approximate.hpp"
#include "math/vec.hpp"

namespace abut::detail {

namespace {

using Kind = Passage::End::Kind;

// Positive if, as an end on this side, `a` leaves less room than `b`.
int tighter(std::size_t way, const Fraction& a, const Fraction& b) {
  const int later = sign(a.numerator * b.denominator - b.numerator * a.denominator);
  return way == 0 ? later : -later;
}

}  // namespace

Passage::Passage(const Straight& straight) {
  Reals& reals = straight.origin.x.owner();
  if (straight.has_start) ends_[0] = {Kind::given, {reals.number(0), reals.number(1)}};
  if (straight.has_end) ends_[1] = {Kind::given, {reals.number(1), reals.number(1)}};
}

void Passage::narrow(std::size_t way, const End& end) {
  End& old = ends_[way];
  const int gain = old.kind == Kind::unbounded ? 1 : tighter(way, end.t, old.t);
  if (gain < 0 || (gain == 0 && old.kind != Kind::given)) return;
  old = end;
  const End& opposite = ends_[1 - way];
  if (opposite.kind != Kind::unbounded && tighter(way, end.t, opposite.t) > 0) is_empty_ = true;
}

void Passage::keep_end_below(Real value, Real slope, End end) {
  if (is_empty_) return;
  const int heading = sign(slope);
  if (heading == 0) {
    is_empty_ = sign(value) > 0;
    return;
  }
  end.t = heading > 0 ? Fraction{-value, slope} : Fraction{value, -slope};
  narrow(heading > 0 ? 1 : 0, end);
}

void Passage::keep_below(Real value, Real slope, const Facing& facing) {
  keep_end_below(value, slope, {.kind = Kind::flat, .facing = facing});
}

void Passage::keep_within(const Moving& spoke, Real radius, Real growth, const Facing& facing) {
  if (is_empty_) return;
  // The condition is a t² + 2 b t + c <= 0.
  const auto& [u, v] = spoke;
  const Real a = squared_norm(v) - square(growth);
  const Real b = dot(u, v) - radius * growth;
  const auto end_at = [&](const Fraction& t) { return End{Kind::curved, t, facing, spoke}; };
  const int bend = sign(a);
  if (bend == 0) {
    keep_end_below(squared_norm(u) - square(radius), 2.0 * b, end_at({}));
    return;
  }
  // This form of b² - a c does not cancel for a line that comes from afar.
  const Real discriminant = squared_norm(radius * v - growth * u) - squared_norm(cross(u, v));
  const int crossings = sign(discriminant);
  if (crossings < 0) {
    is_empty_ = true;
    return;
  }
  const Real root = crossings == 0 ? a.owner().number(0) : sqrt(discriminant);
  if (bend > 0) {
    narrow(0, end_at({-b - root, a}));
    narrow(1, end_at({root - b, a}));
  } else if (sign(growth) > 0) {
    // The line is steeper than the cone, and its other root is on the mirrored cone.
    narrow(0, end_at({b + root, -a}));
  } else {
    narrow(1, end_at({b - root, -a}));
  }
}

void Passage::unite(const Passage& other) {
  if (other.is_empty_) return;
  if (is_empty_) {
    *this = other;
    return;
  }
  for (std::size_t way = 0; way < 2; ++way) {
    const End& end = other.ends_[way];
    End& own = ends_[way];
    if (own.kind == Kind::unbounded) continue;
    const int gain = end.kind == Kind::unbounded ? -1 : tighter(way, end.t, own.t);
    // An end that a piece does not cut off may be inside the union, whatever another piece says.
    if (gain < 0 || (gain == 0 && end.kind == Kind::given)) own = end;
  }
}

RealVec Passage::spoke_at(std::size_t way) const {
  const End& end = ends_[way];
  const RealVec out = end.t.denominator * end.spoke.base + end.t.numerator * end.spoke.rate;
  // At a radius of zero the surface faces the line.
  if (is_zero(out)) return way == 0 ? -end.spoke.rate : end.spoke.rate;
  return out;
}

std::optional<Vec3> Passage::normal(std::size_t way) const {
  const Facing& facing = ends_[way].facing;
  if (ends_[way].kind == Kind::flat) return facing.lean;
  if (ends_[way].kind != Kind::curved) return std::nullopt;
  const RealVec out = spoke_at(way);
  if (is_zero(out)) return normalized(facing.lean);
  return facing.lean + facing.spread * approximate_direction(out);
}

RealVec Passage::exact_normal(std::size_t way) const {
  const Facing& facing = ends_[way].facing;
  if (ends_[way].kind == Kind::flat) return facing.exact_lean.value();
  const RealVec out = spoke_at(way);
  if (!facing.exact_lean) return out;
  if (is_zero(out)) return *facing.exact_lean;
  return norm(out) * *facing.exact_lean + facing.exact_spread * out;
}

}  // namespace abut::detail
