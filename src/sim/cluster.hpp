#pragma once

#include <span>
#include <vector>

#include "sim/constraints.hpp"
#include "sim/events.hpp"
#include "sim/hold_back.hpp"

namespace abut::detail::dynamics {

/// Does the parts of a step for one cluster at a time. Each thread has its own.
class ClusterStepper {
 public:
  explicit ClusterStepper(WorldData& world) : world_(world), hold_back_(world) {}

  /// Turns to a cluster. Returns false if there is nothing in it to do.
  bool select(Index cluster, std::vector<Impact>& impacts);

  /// Resolves the impacts that are due, adds gravity, and constrains the velocities.
  void accelerate();

  /// Takes the bodies back to where they set out.
  void rewind();

  /// Moves the bodies to the step's end, from impact to impact. If one would leave its cell and
  /// `may_grow_cells` is set, it grows the cell instead, and stops: the cluster `must_travel`
  /// again.
  void travel(bool may_grow_cells);

  /// Puts the islands to sleep that have long been still.
  void doze();

 private:
  [[nodiscard]] std::size_t pass_budget() const;
  [[nodiscard]] double speed_tolerance() const;
  bool refresh();
  void refresh_at_start();
  Index number_islands();
  void wake_touched();
  void add_link_rows(Stage stage);
  void make_velocity_rows(Stage stage);
  void solve_velocities(const Effort& effort);
  void bear_loads();
  void swing();
  bool resolve_due_impacts(double moment, double time);
  void resolve_impacts(double moment, double time);
  void aim(double duration);
  double first_collision();
  double make_position_rows(bool with_links);
  void constrain_positions(bool with_links);
  bool grow_cells(double time_left);

  WorldData& world_;
  Index cluster_ = 0;
  std::span<const Index> bodies_;
  std::span<const Index> pairs_;
  std::span<const Index> links_;
  std::vector<Impact>* impacts_ = nullptr;
  /// The least contact distance of its bodies.
  double length_scale_ = 0;
  /// How many more stretches and rounds of impacts there may be.
  std::size_t passes_ = 0;
  /// The pairs that act, less those of sleeping islands once `wake_touched` has run.
  std::vector<Index> acting_;
  /// By place: the velocities before the loads were borne.
  std::vector<Vec3> unconstrained_;
  DisjointSets islands_;
  Solver solver_;
  HoldBack hold_back_;
};

}  // namespace abut::detail::dynamics
