#pragma once

#include <span>
#include <vector>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// The guarantee. Whatever the goals of a cluster's bodies are, this shortens their moves until
/// each stays in its cell and no pair overlaps on the way or at the end, unless it does now.
/// Not moving is always safe, and a body that has given way too often does not move.
class HoldBack {
 public:
  explicit HoldBack(WorldData& world) : world_(world) {}

  void run(std::span<const Index> bodies, std::span<const Index> pairs);

 private:
  void check(Index i);
  void check_closely(Index i);
  [[nodiscard]] bool is_safe_in_contact(const Pair& pair, double gap, double end_gap) const;
  void stop_closing(const Pair& pair);
  void give_way(const Pair& pair, double gap, double end_gap);
  void jam(Mover& body);
  void set_goal(Mover& body, const Vec3& goal);

  WorldData& world_;
  /// By a body's place.
  std::vector<std::uint8_t> changes_;
  std::vector<std::uint8_t> is_queued_;
  /// The places of each pair's two bodies, and then those ends body by body.
  std::vector<Index> places_;
  Buckets ends_;
  /// The places of bodies whose pairs must be checked again.
  std::vector<Index> queue_;
};

}  // namespace abut::detail::dynamics
