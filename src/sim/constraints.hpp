#pragma once

#include "sim/solver.hpp"

// A constraint states what it asks of its bodies' velocities, and of their goals. The solver then
// meets those of a whole island together.
namespace abut::detail::dynamics {

enum class Stage : std::uint8_t {
  /// Bearing the step's gravity, starting from the last step's loads.
  load,
  /// The same again, now that the motion across each link is known: the link also pulls its
  /// bodies round, so that they end the step at its length.
  swing,
  /// Bearing an impact, starting from nothing.
  impact,
};

/// No pair has an impact if it closes as slowly as this.
double least_impact_speed(const sim::Settings& settings);

/// The error that the solver may leave in the velocities of bodies with this contact distance.
inline double speed_tolerance(const sim::Settings& settings, double contact_distance) {
  return 1e-7 * contact_distance / settings.time_step;
}

/// A pair that touches.
class ContactConstraint {
 public:
  ContactConstraint(const WorldData& world, Index pair)
      : world_(world),
        pair_(world.pairs[pair]),
        cache_(world.caches[pair]),
        a_(world.movers[pair_.a]),
        b_(world.movers[pair_.b]) {}

  /// As a resting contact: without restitution.
  [[nodiscard]] Row constrain_velocity(Stage stage) const;
  [[nodiscard]] Row constrain_position() const;

  /// Whether the goals leave it so small a gap that they must be corrected.
  [[nodiscard]] bool is_short() const {
    // A gap may shrink by a quarter first, so that a pile can be still.
    return pair_.plane.gap(a_.goal - b_.goal) < 0.75 * pair_.target && !pair_.struck;
  }

  /// Whether it bore weight in the last step, or has no restitution anyway.
  [[nodiscard]] bool is_resting() const;

  /// The closing speed if this is an impact, and otherwise zero. `moment` is the share of the step
  /// since the time that the velocities stand for.
  [[nodiscard]] double impact_speed(double moment) const;

  /// Whether it is an impact that would bounce, and that gravity would add nothing to in a step.
  [[nodiscard]] bool can_wait_to_bounce() const;

  /// As an impact: with the materials' restitution.
  [[nodiscard]] Row constrain_velocity_with_restitution(double moment) const;

 private:
  [[nodiscard]] bool bears_weight() const;
  [[nodiscard]] double relative_fall() const { return dot(pair_.plane.normal, a_.fall - b_.fall); }

  const WorldData& world_;
  const Pair& pair_;
  const PairCache& cache_;
  const Mover& a_;
  const Mover& b_;
};

class DistanceConstraint {
 public:
  DistanceConstraint(const WorldData& world, const Link& link)
      : world_(world), link_(link), a_(world.movers[link.a]), b_(world.movers[link.b]) {}

  [[nodiscard]] Row constrain_velocity(Stage stage) const;
  [[nodiscard]] Row constrain_position() const;

 private:
  [[nodiscard]] double damping(double length) const;

  const WorldData& world_;
  const Link& link_;
  const Mover& a_;
  const Mover& b_;
};

}  // namespace abut::detail::dynamics
