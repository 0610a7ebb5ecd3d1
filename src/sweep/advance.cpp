#include "sweep/advance.hpp"

#include <algorithm>
#include <bit>

#include "convex/gjk.hpp"

namespace abut::detail::sweep {
namespace {

// What rounding may cost a gap: fractions of the pair's size, and of the world coordinates.
constexpr double sliding_noise = 0x1p-46;
constexpr double turning_noise = 0x1p-42;
constexpr double world_noise = 0x1p-48;
constexpr double underflow_noise = 0x1p-1060;
/// More than the error of `proximity`, as a fraction of the bodies' reaches.
constexpr double proximity_error = 0x1p-38;

/// As a fraction of the smaller body's radius.
constexpr double default_tolerance = 1e-9;
/// A step aims to leave this fraction of the tolerance, so that a sweep can go on from its end.
constexpr double landing_share = 1.0 / 16;

constexpr int most_root_rounds = 8;
constexpr int most_direction_rounds = 8;

double farthest_origin(const Motion& motion) {
  return std::max(safe_norm(motion.from.position.vec()), safe_norm(motion.to.position.vec()));
}

// A wheel's spin moves its points, but not its surface.
void drop_idle_spin(Kinematics& body, const BodyPart& whole, double tolerance) {
  const Core* core = whole.core();
  if (!core || !core->has_discs() || core->round.is_slab) return;
  const double wobble = norm(cross(body.path.own_axis(), core->round.axis));
  const double drift = norm(body.spin) * wobble * core->reach;
  if (drift > tolerance) return;
  body.spin = {};
  body.drift = drift;
}

// The positive s at which height + slope s - bend s²/2 is zero, for a positive height.
double falling_root(double height, double slope, double bend) {
  const double root = std::sqrt(slope * slope + 2 * bend * height);
  return slope < 0 ? 2 * height / (root - slope) : (slope + root) / bend;
}

}  // namespace

Course::Course(const Body& body_a, const Motion& motion_a, const Body& body_b,
               const Motion& motion_b, std::optional<double> asked_tolerance)
    : a(motion_a),
      b(motion_b),
      velocity(a.path.velocity() - b.path.velocity()),
      span(std::max(safe_norm(motion_a.from.position.vec() - motion_b.from.position.vec()),
                    safe_norm(motion_a.to.position.vec() - motion_b.to.position.vec()))) {
  const BodyPart whole_a(body_a, whole_body);
  const BodyPart whole_b(body_b, whole_body);
  const double reaches = whole_a.reach() + whole_a.ball() + whole_b.reach() + whole_b.ball();
  noise = (a.path.turns() || b.path.turns() ? turning_noise : sliding_noise) * (reaches + span) +
          world_noise * (farthest_origin(motion_a) + farthest_origin(motion_b)) + underflow_noise;
  scale = unit_scale(reaches + span);

  const double smaller = std::min(whole_a.radius(), whole_b.radius());
  const double size = smaller > 0 ? smaller : std::max(whole_a.radius(), whole_b.radius());
  tolerance = std::max(asked_tolerance.value_or(default_tolerance * size),
                       4 * noise + proximity_error * reaches);
  drop_idle_spin(a, whole_a, tolerance);
  drop_idle_spin(b, whole_b, tolerance);
}

Advance::Side::Side(const Kinematics& body, const Pose& pose, const BodyPart& part)
    : piece(part),
      rotation(pose.rotation.matrix()),
      spin(body.spin),
      swing(spin == Vec3{} ? 0 : part.reach_from(body.path.own_axis())) {}

Advance::Advance(const Course& course, const Instant& now, const BodyPart& a, const BodyPart& b)
    : course_(course),
      now_(now),
      a_(course.a, now.a, a),
      b_(course.b, now.b, b),
      until_(now.time) {}

double Advance::room_between(const Vec3& normal, const Vec3& on_a, const Vec3& on_b) const {
  return dot(normal, now_.offset + on_a - on_b) - a_.piece.ball() - b_.piece.ball() - course_.noise;
}

void Advance::try_direction(const Vec3& direction) {
  if (is_clear_ || direction == Vec3{}) return;
  const Vec3 normal = normalized(direction);
  Facing facing = {normal, a_.support(-normal), b_.support(normal), 0};
  facing.room = room_between(normal, facing.on_a, facing.on_b);
  if (!(facing.room > 0)) return;
  gap_ = std::max(gap_, facing.room);
  if (a_.piece.is_half_space() || b_.piece.is_half_space()) {
    follow(facing, (a_.piece.is_half_space() ? a_ : b_).spin);
    return;
  }
  follow(facing, {});
  for (const Vec3& carrier : {a_.spin, b_.spin}) {
    if (!is_clear_ && carrier != Vec3{}) follow(facing, carrier);
  }
}

void Advance::try_normals() {
  if (a_.piece.is_half_space()) {
    try_direction(-(a_.rotation * a_.piece.normal()));
  } else if (b_.piece.is_half_space()) {
    try_direction(b_.rotation * b_.piece.normal());
  } else {
    const Vec3 apart =
        now_.offset + a_.rotation * a_.piece.centre() - b_.rotation * b_.piece.centre();
    for (const Side* side : {&a_, &b_}) {
      const Vec3 normal = side->rotation * side->piece.normal();
      // A shape's centre is its origin, which need not be in it, so both senses are tried.
      const Vec3 likely = dot(normal, apart) < 0 ? -normal : normal;
      try_direction(likely);
      if (a_.piece.core() || b_.piece.core()) try_direction(-likely);
    }
  }
}

// GJK, stopped once it has shown most of the distance.
void Advance::try_rough_direction() {
  if (is_clear_) return;
  const auto lowest = [&](const Vec3& n) {
    return course_.scale * (now_.offset + a_.support(-n) - b_.support(n));
  };
  const double balls = course_.scale * (a_.piece.ball() + b_.piece.ball());
  SimplexSlots points;
  SimplexNearest nearest = {now_.offset + a_.rotation * a_.piece.centre() -
                            b_.rotation * b_.piece.centre()};
  Vec3& apart = nearest.point;
  gjk<false>(points, nearest, most_direction_rounds, [&](int slot) {
    const double most = norm(apart) - balls;
    if (nearest.mask != 0 && most <= 0) apart = {};
    if (apart == Vec3{}) return false;
    const Vec3 normal = normalized(apart);
    points[slot] = lowest(normal);
    return nearest.mask == 0 || !(dot(normal, points[slot]) - balls > 0.75 * most);
  });
  try_direction(apart);
}

// A bound on the second derivative of any two points' gap, along a normal that `carrier` turns.
double Advance::bend(const Vec3& normal, const Vec3& carrier) const {
  const double turning = norm(cross(carrier, normal));
  double sum = 0;
  if (turning > 0) sum = turning * (norm(carrier) * course_.span + 2 * safe_norm(course_.velocity));
  for (const Side* side : {&a_, &b_}) {
    const Vec3 relative = side->spin - carrier;
    if (relative == Vec3{}) continue;
    const double rate = norm(relative);
    const double tilt =
        std::min(rate, norm(cross(normal, relative)) + turning * rate * (1 - now_.time));
    sum += side->piece.reach() * turning * rate + side->swing * tilt * norm(side->spin);
  }
  return sum;
}

// The bound on the gap after a time s is concave, and the least of one parabola for each pair of
// points. So the root of the parabola that is least at s is nearer, and a chord is always safe.
void Advance::follow(const Facing& facing, const Vec3& carrier) {
  const Vec3& normal = facing.normal;
  const Vec3 tilt_a = cross(normal, a_.spin - carrier);
  const Vec3 tilt_b = cross(normal, b_.spin - carrier);
  const double common_slope = dot(cross(carrier, normal), now_.offset) +
                              dot(normal, course_.velocity) - course_.a.drift - course_.b.drift;
  const double curve = bend(normal, carrier);
  const double landing = std::min(facing.room / 2, landing_share * course_.tolerance);

  double s = 1 - now_.time;
  for (int round = 0; round < most_root_rounds && now_.time + s >= until_; ++round) {
    const Vec3 on_a = tilt_a == Vec3{} ? facing.on_a : a_.support(-(normal + s * tilt_a));
    const Vec3 on_b = tilt_b == Vec3{} ? facing.on_b : b_.support(normal + s * tilt_b);
    const double height = room_between(normal, on_a, on_b);
    const double slope = common_slope + dot(tilt_a, on_a) - dot(tilt_b, on_b);
    const double room = height + s * (slope - s * curve / 2);
    if (round == 0 && room > 0) {
      is_clear_ = true;
      until_ = 1;
      return;
    }
    const double share = room > landing / 2 ? 1 : (facing.room - landing) / (facing.room - room);
    until_ = std::max(until_, std::min(now_.time + share * s, 1.0));
    if (share == 1) return;
    const double scale = course_.scale;
    const double root = falling_root(scale * (height - landing), scale * slope, scale * curve);
    if (!(root > 0 && root < s)) return;
    s = root;
  }
}

}  // namespace abut::detail::sweep
