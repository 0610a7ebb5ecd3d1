#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/proximity.hpp"
#include "abut/threads.hpp"

namespace abut {

namespace detail {
struct SceneData;
}

/// A body's number in its scene: 0, 1, 2 as they are added. A removed body's is never used again.
using BodyId = std::size_t;

struct ScenePair {
  /// `a` < `b`, unless a body meets its own image in a periodic scene.
  BodyId a = 0;
  BodyId b = 0;
  Separation separation;
  Proximity proximity;
  /// The whole periods that were added to the position of `b`. So all the points lie by `a`.
  Vec3 shift;

  friend bool operator==(const ScenePair&, const ScenePair&) = default;
};

/// A body of a scene, moved by whole periods.
struct BodyImage {
  BodyId id = 0;
  Vec3 shift;
  /// The body's own, with `shift` added to its position.
  Pose pose;

  friend bool operator==(const BodyImage&, const BodyImage&) = default;
};

/// The most periods that a body and a query's reach may span together along an axis.
inline constexpr double max_periods_spanned = 64;

/// Named bodies at poses, and which pairs of them matter.
///
/// Queries give what a loop over all those pairs gives, whatever the number of threads. Any number
/// of threads may query a scene that none is changing. A function that is given the number of a
/// body that is not in the scene throws InvalidInput.
class ABUT_API Scene {
 public:
  Scene();
  Scene(const Scene& other);
  Scene& operator=(const Scene& other);
  ~Scene();

  /// The group is any label, or empty for none. Throws InvalidInput if the name is taken.
  BodyId add(std::string name, const Body& body, const Pose& pose = {},
             std::string_view group = {});
  void move(BodyId id, const Pose& pose);
  void remove(BodyId id);

  /// Repeats every body without end along each axis whose period is not zero. Bodies may lie
  /// anywhere. Each image of `b` then makes a pair of its own with `a`, in the order of the shifts.
  /// Queries throw InvalidInput beyond `max_periods_spanned`, and for a half-space that slopes
  /// along such an axis. Throws InvalidInput for a period that is no length.
  void set_period(const Vec3& period);
  [[nodiscard]] Vec3 period() const;
  [[nodiscard]] bool is_periodic() const { return period() != Vec3{}; }

  /// No query will consider this pair. Give one body twice to leave out its own images.
  void exclude(BodyId a, BodyId b);
  /// The same for each pair with one body in each group, now or later. Give one group twice to
  /// leave out the pairs within it. Throws InvalidInput for an empty label.
  void exclude_groups(std::string_view group_a, std::string_view group_b);
  [[nodiscard]] bool is_excluded(BodyId a, BodyId b) const;
  /// What `exclude` has added, of the bodies that remain. Each pair and the list are ascending.
  [[nodiscard]] std::vector<std::array<BodyId, 2>> excluded_pairs() const;
  /// What `exclude_groups` was given, each pair once.
  [[nodiscard]] std::vector<std::array<std::string, 2>> excluded_groups() const;

  /// Ascending.
  [[nodiscard]] std::vector<BodyId> ids() const;
  [[nodiscard]] std::optional<BodyId> find(std::string_view name) const;
  [[nodiscard]] std::string name(BodyId id) const;
  [[nodiscard]] std::string group(BodyId id) const;
  [[nodiscard]] Body body(BodyId id) const;
  [[nodiscard]] Pose pose(BodyId id) const;

  /// The bodies and images whose boxes come within `margin` of a region along each axis, ordered by
  /// id and shift. Along a periodic axis the margin ends at one period, since no image beyond is
  /// the nearest to a point of the region. Throws InvalidInput for NaN or a negative margin.
  [[nodiscard]] std::vector<BodyImage> images_in(const Bounds& region, double margin = 0) const;

  /// The pairs whose clearance is at most `limit`, and so all nested ones, ordered by (a, b).
  /// Throws InvalidInput if `limit` is NaN.
  [[nodiscard]] std::vector<ScenePair> pairs_within(double limit, Threads threads = {}) const;

  /// The first pair with the least clearance, unless there is no pair to consider.
  [[nodiscard]] std::optional<ScenePair> nearest_pair(Threads threads = {}) const;

  /// Whether any pair is not separated.
  [[nodiscard]] bool any_collision(Threads threads = {}) const;

  /// `nearest_pair` for each of N configurations, without changing the scene. `poses` holds N rows,
  /// each with a pose for each of the K bodies in `moving`; the other bodies stay where they are.
  /// Throws InvalidInput if `moving` is empty or repeats a body, or `poses` is no multiple of K
  /// long.
  [[nodiscard]] std::vector<std::optional<ScenePair>> nearest_pairs(std::span<const BodyId> moving,
                                                                    std::span<const Pose> poses,
                                                                    Threads threads = {}) const;

 private:
  std::unique_ptr<detail::SceneData> data_;
};

/// The broad phase alone: every pair (i, j), i < j, of closed boxes that share a point, in order.
/// Boxes may be infinite. Throws InvalidInput for NaN, or a box whose min exceeds its max.
[[nodiscard]] ABUT_API std::vector<std::array<std::uint32_t, 2>> overlapping_pairs(
    std::span<const Bounds> boxes);

}  // namespace abut
