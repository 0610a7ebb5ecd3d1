#include "number/real_vec.hpp"

namespace abut::detail {

bool is_zero(const RealVec& a) {
  if (a.x.evident_sign() != 0 || a.y.evident_sign() != 0 || a.z.evident_sign() != 0) return false;
  return sign(a.x) == 0 && sign(a.y) == 0 && sign(a.z) == 0;
}

FractionVec operator+(const FractionVec& a, const FractionVec& b) {
  const auto is_nothing = [](const RealVec& v) { return v.x.is(0) && v.y.is(0) && v.z.is(0); };
  if (is_nothing(a.numerator)) return b;
  if (is_nothing(b.numerator)) return a;
  return {b.denominator * a.numerator + a.denominator * b.numerator, a.denominator * b.denominator};
}

RealRotation::RealRotation(Real w, const RealVec& v) {
  const RealVec twice = v + v;
  const RealVec spin = w * twice;
  const Real xy = v.x * twice.y;
  const Real xz = v.x * twice.z;
  const Real yz = v.y * twice.z;
  const Real ww = square(w);
  const RealVec squares = {square(v.x), square(v.y), square(v.z)};
  rows = {{{(ww + squares.x) - (squares.y + squares.z), xy - spin.z, xz + spin.y},
           {xy + spin.z, (ww + squares.y) - (squares.x + squares.z), yz - spin.x},
           {xz - spin.y, yz + spin.x, (ww + squares.z) - (squares.x + squares.y)}}};
  weight = (ww + squares.y) + (squares.x + squares.z);
}

RealVec RealRotation::to_world(const RealVec& local) const {
  return {dot(rows[0], local), dot(rows[1], local), dot(rows[2], local)};
}

RealVec RealRotation::to_local(const RealVec& world) const {
  return world.x * rows[0] + world.y * rows[1] + world.z * rows[2];
}

}  // namespace abut::detail
