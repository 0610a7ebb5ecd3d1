#include "abut/pose.hpp"
#include "math/checks.hpp"
#include "math/trigonometry.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

Pose2::Pose2(const Vec2& position, double radians) {
  const StrictFloats strict;
  require_angle(radians);
  const Vec3 checked = Position(position.x, position.y, 0).vec();
  const auto [sine, cosine] = sine_cosine(radians);
  position_ = {checked.x, checked.y};
  direction_ = {cosine, sine};
}

Pose2 Pose2::from_direction(const Vec2& position, const Vec2& direction) {
  const StrictFloats strict;
  require_direction({direction.x, direction.y, 0}, "direction");
  const Vec3 unit = normalized({direction.x, direction.y, 0});
  Pose2 pose(position);
  pose.direction_ = {unit.x, unit.y};
  return pose;
}

Vec2 Pose2::to_world(const Vec2& point) const {
  const StrictFloats strict;
  const auto [cosine, sine] = direction_;
  return {cosine * point.x - sine * point.y + position_.x,
          sine * point.x + cosine * point.y + position_.y};
}

}  // namespace abut
