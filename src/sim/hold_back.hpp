#pragma once

#include <vector>

#include "sim/freedom.hpp"
#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// The guarantee. Whatever the goals of a group's bodies are, this shortens their moves until no
/// pair overlaps on the way or at the end, unless it does now.
///
/// Bodies that touch or hold each other back form a set, and moves are measured in the frame of
/// their set's centre of mass. Resting in it is safe, and a body that has given way too often
/// rests.
class HoldBack {
 public:
  explicit HoldBack(WorldData& world) : world_(world) {}

  void run(const Group& group);

  /// The pairs that did not act, and that the last run found to collide.
  [[nodiscard]] const std::vector<Index>& struck() const { return struck_; }
  /// If there are any: the sets, by place.
  [[nodiscard]] const DisjointSets& sets() const { return sets_; }

 private:
  /// The sums over a set. Along what the ground blocks, its frame is that of the ground.
  struct Frame {
    double mass = 0;
    Vec3 momentum;
    /// Each body's mass times its move.
    Vec3 shift;
    /// The momentum that slowing has taken from its bodies, and which they get back together.
    Vec3 taken;
    Freedom freedom;
    /// To rest in it is not to move at all.
    bool stands = false;

    [[nodiscard]] Vec3 move() const { return stands ? Vec3{} : freedom.part_of(shift / mass); }
    [[nodiscard]] Vec3 velocity() const { return freedom.part_of(momentum / mass); }
  };

  void check(Index i);
  void check_closely(Index i);
  [[nodiscard]] bool is_safe_in_contact(const Pair& pair, double gap, double end_gap) const;
  void find_frames();
  Frame& join_frames(Index i);
  void stop_closing(const Pair& pair, Frame& frame);
  void give_way(const Pair& pair, double gap, double end_gap, Frame& frame);
  void jam(const Pair& pair, Frame& frame);
  void set_goal(Index body, const Vec3& goal, Frame& frame);
  void return_momentum();

  WorldData& world_;
  Group group_;
  std::vector<Index> struck_;
  /// The places of each pair's two bodies, and then those ends body by body.
  std::vector<Index> places_;
  Buckets ends_;
  /// The places of bodies whose pairs must be checked again.
  std::vector<Index> queue_;

  // By a body's place, and set only once a move must be shortened.
  std::vector<std::uint8_t> changes_;
  std::vector<std::uint8_t> is_queued_;
  std::vector<Vec3> first_goals_;
  DisjointSets sets_;
  /// That of a set is at its root.
  std::vector<Frame> frames_;
};

}  // namespace abut::detail::dynamics
