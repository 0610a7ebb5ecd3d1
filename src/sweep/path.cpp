#include "sweep/path.hpp"

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "math/quaternion.hpp"
#include "math/trigonometry.hpp"
#include "number/dyadic.hpp"
#include "predicate/orientation.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace detail::sweep {
namespace {

// Whether p · q < 0, given its rounded value for the rescaled quaternions. Near a half turn,
// rounding must not choose the way.
bool are_opposed(const Quaternion& p, const Quaternion& q, double rounded) {
  if (std::abs(rounded) > 64 * epsilon) return rounded < 0;
  return (Dyadic(p.w) * Dyadic(q.w) + dot(exactly(vector_part(p)), exactly(vector_part(q))))
             .sign() < 0;
}

// Of a direction in the first quadrant. A round takes the error e to e - sin e.
double angle_of(double x, double y) {
  const Vec3 unit = normalized({x, y, 0});
  double angle = 0;
  for (int round = 0; round < 5; ++round) {
    const auto [sine, cosine] = sine_cosine(angle);
    angle += unit.y * cosine - unit.x * sine;
  }
  return angle;
}

}  // namespace

Path::Path(const Motion& motion)
    : motion_(motion), start_(near_unit(motion.from.rotation.quaternion())) {
  const Quaternion turn = product(near_unit(motion.to.rotation.quaternion()),
                                  from_parts(start_.w, -vector_part(start_)));
  const bool flips =
      are_opposed(motion.from.rotation.quaternion(), motion.to.rotation.quaternion(), turn.w);
  const Vec3 along = flips ? -vector_part(turn) : vector_part(turn);
  if (along == Vec3{}) return;
  axis_ = normalized(along);
  half_angle_ = angle_of(std::abs(turn.w), safe_norm(along));
}

bool Path::keeps_rotation() const {
  const Quaternion& p = motion_.from.rotation.quaternion();
  const Quaternion& q = motion_.to.rotation.quaternion();
  const std::array<Vec2, 4> parts = {{{p.w, q.w}, {p.x, q.x}, {p.y, q.y}, {p.z, q.z}}};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (turn({}, parts[i], parts[j]) != 0) return false;
    }
  }
  return true;
}

Pose Path::at(double time) const {
  if (time == 0) return motion_.from;
  if (time == 1) return motion_.to;
  const Vec3& from = motion_.from.position.vec();
  const Vec3& to = motion_.to.position.vec();
  // Rounding must not carry it past an end, which may be at the limit of coordinates.
  const Vec3 position = min(max(from + time * velocity(), min(from, to)), max(from, to));
  if (!turns()) return {position, motion_.from.rotation};
  const auto [sine, cosine] = sine_cosine(time * half_angle_);
  return {position, product(from_parts(cosine, sine * axis_), start_)};
}

}  // namespace detail::sweep

Pose pose_at(const Motion& motion, double time) {
  const detail::StrictFloats strict;
  if (!(time >= 0 && time <= 1)) {
    throw InvalidInput("time", detail::to_text(time) + " is not between 0 and 1");
  }
  return detail::sweep::Path(motion).at(time);
}

}  // namespace abut
