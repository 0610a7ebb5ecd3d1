#pragma once

// A robot and its obstacles, as queries read them.

#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "abut/robot.hpp"
#include "robot/cover.hpp"
#include "tree/bounds_tree.hpp"

namespace abut::detail {

struct RobotData {
  /// Node 0 is the world, and node i + 1 is link i.
  struct Node {
    std::uint32_t parent = 0;
    robot::JointType type = robot::JointType::fixed;
    /// Unit, in the node's own frame.
    Vec3 axis;
    Vec3 position;
    Quaternion rotation;
    std::uint32_t variable = 0;
    double multiplier = 1;
    double offset = 0;

    [[nodiscard]] double value(std::span<const double> q) const {
      return q[variable] * multiplier + offset;
    }
  };

  struct Part {
    Body body;
    Pose origin;
    Cover cover;
    std::uint32_t node = 0;
    /// Among its link's parts.
    std::uint32_t number = 0;
    /// The cover's, in the node's frame.
    Vec3 centre;
  };

  robot::Description description;
  std::vector<Node> nodes;
  std::vector<Part> parts;
  /// The largest coordinate of a part, in its own frame or its link's.
  double part_scale = 0;
  /// Of parts. Each pair and the list are ascending.
  std::vector<std::array<std::uint32_t, 2>> pairs;
  std::vector<std::string> joint_names;
  std::vector<double> lower;
  std::vector<double> upper;

  [[nodiscard]] std::uint32_t common_ancestor(std::uint32_t a, std::uint32_t b) const {
    while (a != b) (a > b ? a : b) = nodes[std::max(a, b)].parent;
    return a;
  }

  /// How many configurations these are. Throws InvalidInput for `field` unless they are valid. A
  /// robot without joints has one.
  [[nodiscard]] std::size_t count_rows(std::span<const double> rows, const char* field) const;
  [[nodiscard]] std::span<const double> row(std::span<const double> rows, std::size_t i) const {
    return rows.subspan(i * joint_names.size(), joint_names.size());
  }
};

struct ObstacleData {
  struct Obstacle {
    Body body;
    Pose pose;
    Cover cover;
    /// The largest coordinate, of its position or in its own frame.
    double scale = 0;
    /// The links that may touch it.
    std::vector<std::string> touching;
  };

  /// So many are quicker to test all, without a branch, than by the tree.
  static constexpr std::size_t few_obstacles = 24;

  std::vector<Obstacle> list;
  std::vector<std::string> names;
  /// For each obstacle, in the world. Those of half-spaces are all of space, and not in the tree.
  std::vector<Bounds> boxes;
  BoundsTree tree;
  std::vector<std::uint32_t> unbounded;

  static const ObstacleData& of(const robot::Obstacles& obstacles) { return *obstacles.data_; }

  /// Calls `visit(number)` for at least each obstacle within `reach` of a point.
  template <class Visit>
  void near(const Vec3& point, double reach, const Visit& visit) const {
    const auto is_near = [&](const Bounds& box) {
      return squared_norm(point - min(max(point, box.min), box.max)) <= reach * reach;
    };
    if (list.size() <= few_obstacles) {
      std::uint32_t found = 0;
      for (std::uint32_t i = 0; i < boxes.size(); ++i)
        found |= std::uint32_t{is_near(boxes[i])} << i;
      for (; found != 0; found &= found - 1)
        visit(static_cast<std::uint32_t>(std::countr_zero(found)));
      return;
    }
    tree.search(point, is_near, [&](const BoundsTree::Item& item) {
      if (is_near(boxes[item.index])) visit(item.index);
    });
    for (const std::uint32_t number : unbounded) visit(number);
  }
};

}  // namespace abut::detail
