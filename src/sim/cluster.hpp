#pragma once

#include <vector>

#include "sim/group.hpp"

namespace abut::detail::dynamics {

/// Does the parts of a step for one cluster at a time, by splitting it into the groups that affect
/// each other. Each thread has its own.
class ClusterStepper {
 public:
  explicit ClusterStepper(WorldData& world) : world_(world), stepper_(world), hold_back_(world) {}

  /// Turns to a cluster. Returns false if there is nothing in it to do.
  bool select(Index cluster, std::vector<Impact>& impacts);

  /// Gives each island its velocities for the step.
  void accelerate();

  /// Sets the bodies' turns, goals and last velocities, in place of any earlier plan's. If the plan
  /// takes a body out of its cell, that grows, and the body `must_replan`.
  void plan();

  /// Moves the bodies to their goals, and puts the islands to sleep that have long been still.
  void arrive();

 private:
  /// A body's move if the step is taken in one straight stretch.
  struct Draft {
    Vec3 goal;
    Vec3 velocity;
  };

  void refresh();
  void split(bool with_pairs);
  void split_into_islands(bool with_pairs = false);
  [[nodiscard]] Group group(Index number) const;
  [[nodiscard]] Index group_of(Index body) const;
  [[nodiscard]] bool is_awake(const Group& part) const;
  void forget_plan();
  void draft();
  void refine();
  void take_back(const std::vector<bool>& is_due);
  void replan(const Group& part);
  std::vector<Index> join_crossing_groups(const std::vector<bool>& is_due);

  WorldData& world_;
  Index number_ = 0;
  Group cluster_;
  std::vector<Impact>* impacts_ = nullptr;

  /// The groups by place: as they are joined, and as `split` numbered them.
  DisjointSets joined_;
  DisjointSets groups_;
  Index group_count_ = 0;
  Buckets bodies_;
  Buckets acting_;
  Buckets links_;
  /// After the last group's come those that lie between two.
  Buckets pairs_;

  /// By place.
  std::vector<Draft> drafts_;
  /// The pairs of the groups that go from impact to impact, as the draft left them.
  std::vector<std::pair<Index, WholePair>> drafted_pairs_;
  GroupStepper stepper_;
  HoldBack hold_back_;
};

}  // namespace abut::detail::dynamics
