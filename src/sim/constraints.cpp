#include "sim/constraints.hpp"

namespace abut::detail::dynamics {
namespace {

/// A contact rests if it bears this share of the lighter body's weight.
constexpr double resting_share = 0.05;
/// A length that is off by less than this share is left alone.
constexpr double length_tolerance = 1e-7;
/// Up to this square of the angle that it swings through in a step, a link's sway is stable.
constexpr double stable_sway = 0.25;

// What gravity adds to a speed in one step.
double gravity_kick(const sim::Settings& settings) {
  return norm(settings.gravity) * settings.time_step;
}

Vec3 direction_or_up(const Vec3& v) { return v == Vec3{} ? Vec3{0, 1, 0} : normalized(v); }

Vec3 part_across(const Vec3& v, const Vec3& normal) { return v - dot(v, normal) * normal; }

}  // namespace

double least_impact_speed(const sim::Settings& settings) { return 0.1 * gravity_kick(settings); }

Row ContactConstraint::constrain_velocity(Stage stage) const {
  const Vec3& normal = pair_.plane.normal;
  Row row = {.a = a_.place, .b = b_.place, .normal = normal, .friction = cache_.material.friction};
  if (stage != Stage::impact)
    row.impulse = {cache_.impulse.normal, part_across(cache_.impulse.tangent, normal)};
  return row;
}

Row ContactConstraint::constrain_position() const {
  const double distance = pair_.plane.gap(a_.goal - b_.goal);
  const bool is_urgent = is_short();
  return {.a = a_.place,
          .b = b_.place,
          .normal = pair_.plane.normal,
          .low = is_urgent ? pair_.target - distance : std::min(pair_.target - distance, 0.0),
          .is_urgent = is_urgent,
          .may_work = true};
}

bool ContactConstraint::bears_weight() const {
  const double borne = cache_.impulse.normal * (a_.inverse_mass + b_.inverse_mass);
  const double kick = gravity_kick(world_.settings);
  return kick > 0 && borne > resting_share * kick;
}

bool ContactConstraint::is_resting() const {
  return cache_.material.restitution == 0 || bears_weight();
}

double ContactConstraint::impact_speed(double moment) const {
  const double closing = -dot(pair_.plane.normal, a_.velocity - b_.velocity);
  if (closing <= least_impact_speed(world_.settings)) return 0;
  // Slower than this, a bounce would be over within a few steps, or be the solver's noise.
  const double least = 2 * std::abs(relative_fall()) + least_impact_speed(world_.settings) +
                       1e-5 * pair_.contact_distance / world_.settings.time_step;
  return closing > least && !bears_weight() ? closing - moment * relative_fall() : 0;
}

bool ContactConstraint::can_wait_to_bounce() const {
  const sim::Settings& settings = world_.settings;
  const double gain = std::abs(dot(pair_.plane.normal, settings.gravity)) * settings.time_step;
  return cache_.material.restitution > 0 && gain <= 0x1p-4 * least_impact_speed(settings) &&
         impact_speed(0) > 0;
}

Row ContactConstraint::constrain_velocity_with_restitution(double moment) const {
  Row row = constrain_velocity(Stage::impact);
  if (cache_.material.restitution > 0) {
    row.lag = moment * relative_fall();
    row.low = std::max(cache_.material.restitution * impact_speed(moment) - row.lag, 0.0);
  }
  return row;
}

// A taut link is a stiff spring to motion across it. The part of that stiffness which the step
// cannot follow is taken implicitly.
double DistanceConstraint::damping(double length) const {
  if (link_.distance.max_length == 0) return 1;
  const double pull = std::abs(link_.impulse.normal) * world_.settings.time_step *
                      (a_.inverse_mass + b_.inverse_mass);
  const double excess = pull - stable_sway * length;
  return excess > 0 ? excess / (excess + length) : 0;
}

Row DistanceConstraint::constrain_velocity(Stage stage) const {
  const double step = world_.settings.time_step;
  const Vec3 span = a_.position - b_.position + link_.anchors;
  const double length = norm(span);
  const Vec3 normal = direction_or_up(span);
  const Vec3 relative = a_.velocity - b_.velocity;
  const bool is_rod = link_.distance.min_length == link_.distance.max_length;
  const double damped = damping(length);
  const double sideways =
      stage == Stage::swing ? squared_norm(step * part_across(relative, normal)) : 0;
  // The speed along the link that, with the motion across it, ends the step at this length.
  const auto speed_to = [&](double end) {
    return (std::sqrt(end * end - std::min(sideways, 0.5 * end * end)) - length) / step;
  };
  // An error in the length is left to the positions, so that it gives no speed.
  const double least = is_rod ? length : std::min(link_.distance.min_length, length);
  const double most = is_rod ? length : std::max(link_.distance.max_length, length);
  Row row = {.a = a_.place,
             .b = b_.place,
             .normal = normal,
             .low = is_rod || least > 0 ? speed_to(least) : -infinity,
             .high = speed_to(most)};
  if (stage != Stage::impact) {
    row.damping = damped;
    row.impulse = {link_.impulse.normal,
                   damped > 0 ? part_across(link_.impulse.tangent, normal) : Vec3{}};
    row.may_work = stage == Stage::swing;
  } else {
    row.damping = link_.distance.max_length == 0 ? 1 : 0;
    row.lag = -dot(relative, normal);
    row.low = is_rod ? -row.lag : std::min(row.low, -row.lag);
    row.high = is_rod ? -row.lag : std::max(row.high, -row.lag);
  }
  return row;
}

Row DistanceConstraint::constrain_position() const {
  const Vec3 span = a_.goal - b_.goal + link_.anchors;
  const double length = norm(span);
  const double least = link_.distance.min_length;
  const double most = link_.distance.max_length;
  const double tolerance = length_tolerance * std::min(length, most);
  return {.a = a_.place,
          .b = b_.place,
          .normal = direction_or_up(span),
          .low = least > 0 || most == 0 ? least - length : -infinity,
          .high = most - length,
          .damping = most == 0 ? 1.0 : 0.0,
          .is_urgent = length < least - tolerance || length > most + tolerance,
          .may_work = true};
}

}  // namespace abut::detail::dynamics
