#include <algorithm>

#include "abut/proximity.hpp"
#include "abut/sweep.hpp"
#include "runtime/strict_floats.hpp"
#include "sweep/advance.hpp"

namespace abut {

using namespace detail;

bool moves_into(const Body& a, const Motion& motion_a, const Body& b, const Motion& motion_b) {
  const StrictFloats strict;
  const sweep::Course course(a, motion_a, b, motion_b, 0.0);
  const sweep::BodyPart whole_a(a, sweep::whole_body);
  const sweep::BodyPart whole_b(b, sweep::whole_body);
  // A half-space's surface moves fastest where the other body is.
  const double reach = course.span + whole_a.reach() + whole_b.reach();
  const auto swing = [&](const sweep::Kinematics& body, const sweep::BodyPart& whole) {
    return norm(body.spin) * (whole.is_half_space() ? reach : whole.reach());
  };
  const double speed =
      safe_norm(course.velocity) + swing(course.a, whole_a) + swing(course.b, whole_b);
  if (speed == 0) return false;

  const Proximity start = proximity(a, motion_a.from, b, motion_b.from);
  const double limit = std::min(start.distance, 0.0) - course.tolerance;
  const auto [smaller, larger] = std::minmax({whole_a.radius(), whole_b.radius()});
  const double size = smaller > 0 ? smaller : larger;
  // The short look sees a thin body before it is through, and the long one a shallow approach.
  return std::ranges::any_of(std::array{0x1p-22, 0x1p-12}, [&](double share) {
    const double time = std::min(std::max(share * size, 16 * course.tolerance) / speed, 1.0);
    return closer_than(a, course.a.path.at(time), b, course.b.path.at(time), limit);
  });
}

}  // namespace abut
