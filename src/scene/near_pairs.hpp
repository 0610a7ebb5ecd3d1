#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/scene_data.hpp"
#include "tree/bounds_tree.hpp"
#include "tree/box_sweep.hpp"

namespace abut::detail {

/// One of a scene's bodies at some pose.
struct PlacedEntry {
  BodyId id;
  const SceneData::Entry* entry;
  const Pose* pose;
  /// Grown by the error of a rounded distance, so that boxes never seem further apart than bodies.
  Bounds box;
};

/// It refers to the pose.
PlacedEntry placed_entry(const SceneData& scene, BodyId id, const Pose& pose);

/// A half-space's unit normal in the world frame. Nothing for any other body.
std::optional<Vec3> half_space_normal(const PlacedEntry& body);

/// Two bodies by their places in a list, the lower first.
struct NearPair {
  /// No more than their clearance.
  double gap;
  IndexPair bodies;
};

/// Finds the pairs that are not excluded and whose boxes are near, without listing the others. Its
/// lists are sorted by gap, and then by bodies.
class NearPairs {
 public:
  /// It refers to both.
  NearPairs(const SceneData& scene, std::span<const PlacedEntry> bodies);

  /// All pairs up to some gap, and at least one if there is any.
  [[nodiscard]] std::vector<NearPair> nearest();
  [[nodiscard]] std::vector<NearPair> within(double limit);

  /// Listing all pairs of this many bodies costs less than one mesh distance.
  static constexpr std::size_t few_bodies = 32;

 private:
  /// The groups that occur under a node, and those that some of them are compared with. The largest
  /// groups have a bit each, and the others share the last.
  struct GroupBits {
    std::uint64_t own = 0;
    std::uint64_t partners = 0;
  };

  [[nodiscard]] std::vector<GroupBits> bits_by_group() const;
  std::vector<NearPair> search(double limit, bool narrows);
  void search_under(std::uint32_t node);
  void search_between(std::uint32_t a, std::uint32_t b);
  void search_leaves(const BoundsTree::Node& a, const BoundsTree::Node& b);
  [[nodiscard]] bool is_near(const Bounds& a, const Bounds& b) const;
  void search_beside(std::uint32_t loose, std::uint32_t node);
  void offer(std::uint32_t a, std::uint32_t b);

  const SceneData& scene_;
  std::span<const PlacedEntry> bodies_;
  /// Not in the tree: half-spaces, or all if they are few.
  std::vector<std::uint32_t> loose_;
  BoundsTree tree_;
  std::span<const BoundsTree::Node> nodes_;
  /// By group, and by node.
  std::vector<GroupBits> groups_;
  std::vector<GroupBits> bits_;

  double limit_ = 0;
  bool narrows_ = false;
  std::vector<NearPair> found_;
};

}  // namespace abut::detail
