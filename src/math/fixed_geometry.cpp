#include "abut/fixed_geometry.hpp"

#include <algorithm>

#include "abut/error.hpp"
#include "math/fixed_values.hpp"
#include "number/fixed_rounding.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

namespace {

using Numbers = StackReals<std::size_t{48} << 10>;
using WideIntegers = std::array<Int128, 3>;

WideIntegers nearest_integers(const FractionVec& a) {
  const auto& [v, per] = a;
  return {nearest_integer({v.x, per}), nearest_integer({v.y, per}), nearest_integer({v.z, per})};
}

fixed::Vec3 saturated(const WideIntegers& a) {
  return {detail::saturated(a[0]), detail::saturated(a[1]), detail::saturated(a[2])};
}

bool fits(Int128 raw) { return detail::saturated(raw).raw == raw; }

std::optional<fixed::Vec3> if_it_fits(const FractionVec& a) {
  const WideIntegers raw = nearest_integers(a);
  return std::ranges::all_of(raw, fits) ? std::optional(saturated(raw)) : std::nullopt;
}

FractionVec in_world(Reals& reals, const fixed::Anchor& anchor) {
  const RealVec local = exactly(reals, anchor.terms[0]) + exactly(reals, anchor.terms[1]);
  return ExactPose(reals, anchor.frame).to_world({local, reals.number(1)});
}

// For an angle within an eighth of a turn. Both it and the results have 62 fraction bits.
std::array<Int128, 2> wide_sine_cosine(Int128 angle) {
  constexpr Int128 one = Int128{1} << 62;
  const Int128 square = angle * angle >> 62;
  Int128 sine = one;
  Int128 cosine = one;
  for (int n = 18; n > 0; n -= 2) {
    sine = one - (square * sine >> 62) / (n * (n + 1));
    cosine = one - (square * cosine >> 62) / (n * (n - 1));
  }
  return {angle * sine >> 62, cosine};
}

}  // namespace

fixed::Vec3 nearest_fixed(const FractionVec& a) { return saturated(nearest_integers(a)); }

fixed::Vec3 nearest_direction(const RealVec& a) { return nearest_fixed({0x1p32 * a, norm(a)}); }

fixed::Anchor nearest_anchor(const fixed::Pose& frame, const FractionVec& local) {
  const WideIntegers raw = nearest_integers(local);
  const fixed::Vec3 first = saturated(raw);
  return {frame,
          {first, saturated({raw[0] - first.x.raw, raw[1] - first.y.raw, raw[2] - first.z.raw})}};
}

}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

namespace {

Int128 raw_product(Fixed64 a, Fixed64 b) { return Int128{a.raw} * b.raw; }

}  // namespace

Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
Vec3 operator*(Fixed64 factor, const Vec3& a) { return {factor * a.x, factor * a.y, factor * a.z}; }

Vec3 operator/(const Vec3& a, Fixed64 divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}

Fixed64 dot(const Vec3& a, const Vec3& b) {
  // The sum can take 129 bits, so the products are added in two parts. The upper parts are even,
  // which leaves the tie to the lower ones.
  Int128 upper = 0;
  Int128 lower = 0;
  for (const Int128 term : {raw_product(a.x, b.x), raw_product(a.y, b.y), raw_product(a.z, b.z)}) {
    upper += 2 * (term >> 33);
    lower += term & 0x1'ffff'ffff;
  }
  return saturated(upper + shift_to_nearest(lower, 32));
}

Vec3 cross(const Vec3& a, const Vec3& b) {
  const auto part = [&](Fixed64 Vec3::*u, Fixed64 Vec3::*v) {
    return saturated(shift_to_nearest(raw_product(a.*u, b.*v) - raw_product(a.*v, b.*u), 32));
  };
  return {part(&Vec3::y, &Vec3::z), part(&Vec3::z, &Vec3::x), part(&Vec3::x, &Vec3::y)};
}

Fixed64 length(const Vec3& a) {
  Unsigned128 square = 0;
  for (const Fixed64 part : {a.x, a.y, a.z}) square += raw_product(part, part);
  return saturated(nearest_sqrt(square));
}

Vec3 normalized(const Vec3& a) {
  if (a == Vec3{}) return a;
  const StrictFloats strict;
  Numbers numbers;
  return nearest_direction(exactly(numbers.reals, a));
}

Rotation::Rotation(const Quaternion& quaternion) : quaternion_(quaternion) {
  if (quaternion == Quaternion{.w = {}}) {
    throw InvalidInput("quaternion", "is zero, so it is no rotation");
  }
}

Rotation Rotation::from_yaw(Fixed64 radians) {
  // Angles have 96 fraction bits here, which leaves 64 after the largest reduction.
  constexpr Int128 quarter_turn = Int128{0x1921fb544} << 64 | 0x42d18469898cc517;
  const Int128 half_angle = radians.raw * (Int128{1} << 63);
  const Int128 quarters = divide_to_nearest(half_angle, quarter_turn);
  const auto [sine, cosine] = wide_sine_cosine((half_angle - quarters * quarter_turn) >> 34);
  const std::array<Int128, 4> cosines = {cosine, -sine, -cosine, sine};
  const auto after = [&](Int128 turns) {
    return saturated(shift_to_nearest(cosines[static_cast<std::size_t>(turns & 3)], 30));
  };
  return Quaternion{.w = after(quarters), .y = after(quarters + 1)};
}

Vec3 Rotation::rotate(const Vec3& vector) const {
  const StrictFloats strict;
  Numbers numbers;
  const RealRotation turn = exactly(numbers.reals, *this);
  return nearest_fixed({turn.to_world(exactly(numbers.reals, vector)), turn.weight});
}

Rotation compose(const Rotation& outer, const Rotation& inner) {
  const StrictFloats strict;
  Numbers numbers;
  const Quaternion& p = outer.quaternion();
  const Quaternion& q = inner.quaternion();
  const Real s = exactly(numbers.reals, p.w);
  const Real t = exactly(numbers.reals, q.w);
  const RealVec u = exactly(numbers.reals, Vec3{p.x, p.y, p.z});
  const RealVec v = exactly(numbers.reals, Vec3{q.x, q.y, q.z});
  const Real w = s * t - dot(u, v);
  const RealVec part = s * v + t * u + cross(u, v);
  const Real per = 0x1p-32 * sqrt(square(w) + squared_norm(part));
  const auto [x, y, z] = nearest_fixed({part, per});
  return Quaternion{saturated(nearest_integer({w, per})), x, y, z};
}

Rotation inverse(const Rotation& rotation) {
  const auto [w, x, y, z] = rotation.quaternion();
  return Quaternion{w, -x, -y, -z};
}

std::optional<Vec3> Anchor::world_point() const { return in_frame({}); }

std::optional<Vec3> Anchor::offset_from(const Anchor& other) const {
  const StrictFloats strict;
  Numbers numbers;
  return if_it_fits(in_world(numbers.reals, *this) + -in_world(numbers.reals, other));
}

std::optional<Fixed64> Anchor::offset_along(const Anchor& other, const Vec3& direction) const {
  const StrictFloats strict;
  Numbers numbers;
  const auto [offset, per] = in_world(numbers.reals, *this) + -in_world(numbers.reals, other);
  const Int128 raw =
      nearest_integer({dot(offset, exactly(numbers.reals, direction)), 0x1p32 * per});
  return fits(raw) ? std::optional(saturated(raw)) : std::nullopt;
}

std::optional<Vec3> Anchor::in_frame(const Pose& other) const {
  const StrictFloats strict;
  Numbers numbers;
  return if_it_fits(ExactPose(numbers.reals, other).to_local(in_world(numbers.reals, *this)));
}

}  // namespace abut::fixed
