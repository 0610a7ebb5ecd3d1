#pragma once

// Robots, in the library abut::robot. docs/robots.md is their manual.
//
// A configuration has a value for each of `joint_names()`, in radians or in the unit of length.
// One that is beyond a joint's limits is answered like any other. A batch is a row for each.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/proximity.hpp"
#include "abut/scene.hpp"
#include "abut/sweep.hpp"

namespace abut::detail {
struct RobotData;
struct ObstacleData;
}  // namespace abut::detail

namespace abut::robot {

enum class JointType : std::uint8_t { fixed, revolute, prismatic };

/// What moves a link in its parent's frame.
struct Joint {
  std::string name;
  JointType type = JointType::fixed;
  /// The link's frame in its parent's, when the joint's value is zero.
  Pose origin;
  /// In the link's frame, of any non-zero length.
  Vec3 axis = {1, 0, 0};
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  /// If this names a joint, the value is `multiplier` times that joint's, plus `offset`.
  std::string mimics;
  double multiplier = 1;
  double offset = 0;
};

/// A body that moves with a link.
struct Part {
  Body body;
  /// In the link's frame.
  Pose origin;
};

struct Link {
  std::string name;
  /// An earlier link. It is empty for one whose joint is in the world.
  std::string parent;
  Joint joint;
  std::vector<Part> parts;
};

/// The names of two links.
using LinkPair = std::array<std::string, 2>;

struct Description {
  std::string name;
  std::vector<Link> links;
  /// No query considers these, nor two links that no joint can move apart.
  std::vector<LinkPair> disabled_pairs;
  /// The same, for pairs that `with_default_pairs` found to touch by design.
  std::vector<LinkPair> always_touching;
};

/// A scene's bodies as they are now, prepared for a robot's queries. A scene converts,
/// but a loop of single queries is faster if it does so once. It is immutable.
class ABUT_API Obstacles {
 public:
  /// No query considers a pair in `touching`, which names a link and then an obstacle, such as a
  /// base and its table. Throws InvalidInput if there is no such obstacle.
  Obstacles(const Scene& scene = {}, const std::vector<std::array<std::string, 2>>& touching = {});
  Obstacles(const Obstacles&) = default;
  Obstacles& operator=(const Obstacles&) = default;

  /// In the order of the bodies' ids.
  [[nodiscard]] std::span<const std::string> names() const noexcept;

 private:
  friend struct detail::ObstacleData;
  std::shared_ptr<const detail::ObstacleData> data_;
};

/// A part of a link, and an obstacle or a part of a later link.
struct Pair {
  /// The row of a batch.
  std::size_t configuration = 0;
  /// `a` is the number of a link. So is `b`, or else the number of links plus that of an obstacle.
  std::size_t a = 0;
  std::size_t b = 0;
  /// Among the link's parts. Zero for an obstacle.
  std::size_t part_a = 0;
  std::size_t part_b = 0;
  Proximity proximity;

  friend bool operator==(const Pair&, const Pair&) = default;
};

struct Pairs {
  /// Ordered by configuration, a, part_a, b and part_b.
  std::vector<Pair> pairs;
  /// A row for each pair: the derivative of its signed distance by each joint.
  std::vector<double> gradients;

  friend bool operator==(const Pairs&, const Pairs&) = default;
};

struct PathOptions {
  /// The path is clear if every pair stays farther apart than this.
  double clearance = 0;
  /// A pair that stays more than this beyond the clearance is never a contact.
  double tolerance = 1e-6;
  /// After this many steps in one move the outcome is `undecided`.
  std::size_t max_steps = 100'000;
};

struct PathCheck {
  SweepOutcome outcome = SweepOutcome::clear;
  /// The move, from the waypoint of this number to the next, and the time in it, from 0 to 1. It is
  /// never later than the first contact. If the path is clear, they are its end.
  std::size_t segment = 0;
  double time = 1;
  /// The configurations that were examined, and more for the work beside an open mesh's holes.
  std::size_t steps = 0;
  /// The pair that ends the proof, as it lies then. Empty if the path is clear.
  std::optional<Pair> pair;

  friend bool operator==(const PathCheck&, const PathCheck&) = default;
};

/// Links and joints. It is immutable: copies share their data, and any number of threads may query
/// it. Queries give what a loop over all its pairs gives, with each part at
/// `compose(link_pose, origin)`. They throw InvalidInput for a configuration of the wrong length,
/// or with a value that is not finite or is beyond ±1e9.
class ABUT_API Robot {
 public:
  /// Throws InvalidInput if a name is repeated or unknown, an axis is zero, limits are crossed,
  /// joints mimic each other in a circle, or a part is a half-space.
  explicit Robot(Description description);
  Robot(const Robot&) = default;
  Robot& operator=(const Robot&) = default;

  [[nodiscard]] const Description& description() const noexcept;

  /// The joints that move and mimic no other, in the order of their links, and their limits.
  [[nodiscard]] std::span<const std::string> joint_names() const noexcept;
  [[nodiscard]] std::span<const double> lower() const noexcept;
  [[nodiscard]] std::span<const double> upper() const noexcept;

  /// Each joint as near to zero as its limits allow.
  [[nodiscard]] std::vector<double> rest() const;

  /// The pairs of links that queries consider.
  [[nodiscard]] std::vector<LinkPair> checked_pairs() const;
  /// Those of them that collide in a configuration.
  [[nodiscard]] std::vector<LinkPair> colliding_pairs(std::span<const double> q) const;
  /// With more disabled pairs.
  [[nodiscard]] Robot without_pairs(std::span<const LinkPair> pairs) const;

  /// For want of an SRDF: disables adjacent links, and moves to `always_touching` the pairs that
  /// collide at `rest` and in over two thirds of 1,000 fixed samples within the limits.
  [[nodiscard]] Robot with_default_pairs() const;

  /// With a new last link, which holds `body` at `pose` in the frame of `link`. It may touch that
  /// link and those in `touching`.
  [[nodiscard]] Robot with_attached(const std::string& name, const Body& body,
                                    const std::string& link, const Pose& pose = {},
                                    std::span<const std::string> touching = {}) const;

  /// In the world, for each link.
  [[nodiscard]] std::vector<Pose> link_poses(std::span<const double> q) const;

  /// Whether any pair is not separated.
  [[nodiscard]] bool collides(std::span<const double> q, const Obstacles& obstacles) const;
  [[nodiscard]] std::vector<bool> collides_batch(std::span<const double> rows,
                                                 const Obstacles& obstacles,
                                                 Threads threads = {}) const;

  /// For each of one or more configurations, the first pair with the least signed distance. There
  /// is none if there is no pair to consider.
  [[nodiscard]] Pairs nearest_pairs(std::span<const double> rows, const Obstacles& obstacles,
                                    Threads threads = {}) const;

  /// For each of one or more configurations, the pairs whose signed distance is at most `margin`.
  [[nodiscard]] Pairs pairs_within(std::span<const double> rows, const Obstacles& obstacles,
                                   double margin, Threads threads = {}) const;

  /// Proves that the straight moves between one or more waypoints are clear, or finds where they
  /// first are not. A joint goes from each value to the next as given, never the shorter way round.
  [[nodiscard]] PathCheck check_path(std::span<const double> waypoints, const Obstacles& obstacles,
                                     const PathOptions& options = {}, Threads threads = {}) const;

 private:
  Robot(Description description, const detail::RobotData* prepared);

  std::shared_ptr<const detail::RobotData> data_;
};

}  // namespace abut::robot
