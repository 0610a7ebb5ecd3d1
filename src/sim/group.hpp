#pragma once

#include <vector>

#include "sim/constraints.hpp"
#include "sim/events.hpp"
#include "sim/hold_back.hpp"

namespace abut::detail::dynamics {

/// How many stretches of motion, or rounds of impacts, the group may have in a step. It depends
/// only on what touches.
std::size_t pass_budget(const Group& group);

/// Does the parts of a step for one group at a time, as if there were no other moving body.
class GroupStepper {
 public:
  explicit GroupStepper(WorldData& world) : world_(world), hold_back_(world) {}

  /// Turns to a group, and gives its bodies their places in it.
  void select(const Group& group, std::vector<Impact>& impacts);

  /// Resolves an island's impacts that are due, adds gravity, and constrains the velocities.
  void accelerate();

  /// Moves the goals so that they restore gaps, and lengths too if asked.
  void constrain_positions(bool with_links);

  /// Plans the step from impact to impact: it sets the bodies' turns, goals and last velocities,
  /// and leaves the pairs as they were at the last turn.
  void travel();

 private:
  void add_link_rows(Stage stage);
  void make_velocity_rows(Stage stage);
  void solve_velocities(const Effort& effort);
  void bear_loads();
  void swing();
  bool resolve_due_impacts(double moment, double time);
  void resolve_impacts(double moment, double time);
  double first_collision();
  double make_position_rows(bool with_links, bool with_all_pairs);

  WorldData& world_;
  Group group_;
  std::vector<Impact>* impacts_ = nullptr;
  /// The least contact distance of its bodies.
  double length_scale_ = 0;
  /// How many more stretches and rounds of impacts there may be.
  std::size_t passes_ = 0;
  /// What `group_.acting` refers to once the bodies have moved.
  std::vector<Index> acting_;
  /// By place: the velocities before the loads were borne.
  std::vector<Vec3> unconstrained_;
  Solver solver_;
  HoldBack hold_back_;
};

}  // namespace abut::detail::dynamics
