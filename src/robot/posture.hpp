#pragma once

#include <algorithm>

#include "robot/model.hpp"

namespace abut::detail {

/// A part, and a later part or else the number of parts plus that of an obstacle.
struct PartPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  bool operator<(const PartPair& other) const {
    return a < other.a || (a == other.a && b < other.b);
  }
};

/// A robot in one configuration among obstacles, and what is known of each pair. It refers to
/// all that it is made from.
class Posture {
 public:
  struct PlacedNode {
    Frame frame;
    Quaternion rotation;
  };
  /// What it writes to, which a later posture may use again.
  struct Memory {
    std::vector<PlacedNode> nodes;
    std::vector<Vec3> centres;
  };

  Posture(const RobotData& robot_data, const ObstacleData& obstacle_data, Memory& memory);

  const RobotData& robot;
  const ObstacleData& obstacles;

  /// Forward kinematics.
  void move_to(std::span<const double> q);

  [[nodiscard]] const Frame& frame(std::uint32_t node) const { return nodes_[node].frame; }
  [[nodiscard]] Pose pose(std::uint32_t node) const;
  /// Of a part's cover, in the world.
  [[nodiscard]] const Vec3& centre_of(std::uint32_t part) const { return centres_[part]; }

  /// Null if `b` is a part.
  [[nodiscard]] const ObstacleData::Obstacle* obstacle(PartPair pair) const {
    return pair.b < centres_.size() ? nullptr : &obstacles.list[pair.b - centres_.size()];
  }
  /// The node that `b` moves with.
  [[nodiscard]] std::uint32_t node_of_b(PartPair pair) const {
    return obstacle(pair) ? 0 : robot.parts[pair.b].node;
  }
  [[nodiscard]] const Body& body_of_b(PartPair pair) const {
    return obstacle(pair) ? obstacle(pair)->body : robot.parts[pair.b].body;
  }
  [[nodiscard]] const Cover& cover_of_b(PartPair pair) const {
    return obstacle(pair) ? obstacle(pair)->cover : robot.parts[pair.b].cover;
  }
  /// More than a bound on the pair's distance is off by.
  [[nodiscard]] double rounding(PartPair pair) const {
    return rounding_ + (obstacle(pair) ? cover_rounding * obstacle(pair)->scale : 0);
  }

  /// Calls `visit(pair)` for at least each obstacle within `reach` of a part.
  template <class Visit>
  void obstacles_near(std::uint32_t part, double reach, const Visit& visit) const {
    const auto first = static_cast<std::uint32_t>(centres_.size());
    obstacles.near(centres_[part], robot.parts[part].cover.radius + reach + rounding_,
                   [&](std::uint32_t number) {
                     if (!may_touch(part, obstacles.list[number]))
                       visit(PartPair{part, first + number});
                   });
  }

  /// Whether `test(pair)` holds for any of at least the pairs within `reach`, which is not
  /// negative.
  template <class Test>
  bool any_pair_near(double reach, const Test& test) const {
    bool found = false;
    // The last links are the likeliest to collide.
    for (auto part = static_cast<std::uint32_t>(centres_.size()); !found && part-- > 0;)
      obstacles_near(part, reach, [&](PartPair pair) { found = found || test(pair); });
    return found || std::ranges::any_of(robot.pairs, [&](const auto& pair) {
             const auto [a, b] = pair;
             const double most =
                 robot.parts[a].cover.radius + robot.parts[b].cover.radius + reach + rounding_;
             return squared_norm(centres_[a] - centres_[b]) <= most * most && test(PartPair{a, b});
           });
  }

  // Lower bounds on the distance, with their normals in the world. Against a cloud there is no
  // normal. The first takes `a` as a ball, and the second is as `gap_between`.
  [[nodiscard]] Gap rough_gap(PartPair pair) const;
  [[nodiscard]] Gap gap(PartPair pair, double useless, double enough) const;

  // The bodies' own answers.
  [[nodiscard]] bool collides(PartPair pair) const;
  /// Empty if the signed distance is above `limit`.
  [[nodiscard]] std::optional<robot::Pair> pair_within(PartPair pair, double limit) const;
  /// Between the surfaces, and at most `limit`, which is positive.
  [[nodiscard]] double surface_gap(PartPair pair, double limit) const;
  /// How far they can move before one enters the other by a hole, as `HoleCells::room`.
  [[nodiscard]] HoleCells::Room room_by_holes(PartPair pair, double limit, double finest) const;

  /// Adds the derivative of the pair's distance by each joint.
  void add_gradient(const robot::Pair& pair, std::span<double> gradient) const;

 private:
  [[nodiscard]] bool may_touch(std::uint32_t part, const ObstacleData::Obstacle& other) const {
    return !other.touching.empty() &&
           std::ranges::binary_search(other.touching,
                                      robot.description.links[robot.parts[part].node - 1].name);
  }
  [[nodiscard]] Frame part_frame(std::uint32_t part) const;
  [[nodiscard]] Pose part_pose(std::uint32_t part) const;
  [[nodiscard]] Pose pose_of_b(PartPair pair) const;
  /// Empty only if the signed distance is above `limit`.
  [[nodiscard]] std::optional<Proximity> proximity_near(PartPair pair, double limit) const;

  std::span<PlacedNode> nodes_;
  std::span<Vec3> centres_;
  double rounding_ = 0;
};

}  // namespace abut::detail
