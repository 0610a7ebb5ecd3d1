#pragma once

#include <array>
#include <optional>
#include <ostream>

#include "abut/fixed_geometry.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

// Q32.32 values as GMP's rationals.
namespace abut {

inline std::ostream& operator<<(std::ostream& out, Fixed64 a) { return out << a.to_text(); }

namespace fixed {
inline std::ostream& operator<<(std::ostream& out, const Vec3& a) {
  return out << '(' << a.x << ", " << a.y << ", " << a.z << ')';
}
}  // namespace fixed

namespace test {

inline Fixed64 number(double value) { return Fixed64::from_double(value); }
inline fixed::Vec3 vec(double x, double y, double z) { return {number(x), number(y), number(z)}; }
inline fixed::Vec3 vec(const Vec3& a) { return vec(a.x, a.y, a.z); }

/// Of any size, with many ties and extremes.
inline Fixed64 any_raw(Random& random) {
  const auto bits = static_cast<std::int64_t>(random.bits());
  const int shift = random.integer(0, 63);
  const std::array<std::int64_t, 4> choices = {
      bits >> shift, bits >> 24, (bits >> 60) * (std::int64_t{1} << (shift % 60)),
      bits < 0 ? Fixed64::min().raw + shift % 2 : Fixed64::max().raw - shift % 2};
  return {choices.at(random.integer(0, 6) / 2)};
}

inline mpq_class exact(Fixed64 a) { return mpq_class(static_cast<long>(a.raw)) >> 32; }
inline RationalVec exact(const fixed::Vec3& a) { return {exact(a.x), exact(a.y), exact(a.z)}; }

/// To 256 bits.
inline mpq_class root(const mpq_class& a) {
  return mpq_class(mpf_class(sqrt(mpf_class(a, 256)), 256));
}

inline mpz_class nearest_raw(const mpq_class& value) {
  const mpq_class raised = (value << 32) + mpq_class(1, 2);
  mpz_class raw;
  mpz_fdiv_q(raw.get_mpz_t(), raised.get_num_mpz_t(), raised.get_den_mpz_t());
  if (raised == raw && raw % 2 != 0) --raw;
  return raw;
}

inline Fixed64 nearest(const mpq_class& value) {
  const mpz_class raw = nearest_raw(value);
  if (raw.fits_slong_p()) return {raw.get_si()};
  return raw < 0 ? Fixed64::min() : Fixed64::max();
}

inline fixed::Vec3 nearest(const RationalVec& a) {
  return {nearest(a.x), nearest(a.y), nearest(a.z)};
}

/// By q v q* / |q|², with the conjugate if `way` is -1.
inline RationalVec turned(const fixed::Rotation& rotation, const RationalVec& v, int way = 1) {
  const auto [w, x, y, z] = rotation.quaternion();
  const RationalVec u = exact(fixed::Vec3{x, y, z}) * way;
  const RationalVec twist = u.cross(v);
  return v - (twist.cross(u) - twist * exact(w)) * (2 / (exact(w) * exact(w) + u.dot(u)));
}

inline RationalVec exact(const fixed::Anchor& a) {
  const RationalVec local = exact(a.terms[0]) - exact(a.terms[1]) * -1;
  return exact(a.frame.position) - turned(a.frame.rotation, local) * -1;
}

}  // namespace test
}  // namespace abut
