#pragma once

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "tree/box_fit.hpp"

namespace abut::detail {

/// What it takes to fit one built tree to other positions of its vertices, any number of times.
/// See docs/deforming.md.
struct RefitPlan {
  /// The tree was built for these vertices and facets.
  RefitPlan(const BoxTree& tree, std::span<const Vec3> vertices, std::span<const Facet> facets);

  /// A node that holds facets. A slot without one repeats some facet under the node.
  struct Leaf {
    std::uint32_t node;
    /// Among `points`.
    std::array<Slots<std::uint32_t>, 3> corners;
  };

  /// A node that holds groups.
  struct Branch {
    std::uint32_t node;
    GroupGuides guides;
    /// The leaves under each slot, and the looseness that its box was built with.
    Slots<std::uint32_t> first_leaf;
    Slots<std::uint32_t> leaf_count;
    Slots<float> looseness;
  };

  /// The vertices that facets use.
  std::vector<std::array<std::uint32_t, 1>> used;
  /// Depth first.
  std::vector<Leaf> leaves;
  /// The vertices of each leaf in turn, so that those of any group are together.
  std::vector<std::uint32_t> points;
  std::vector<Branch> branches;

  /// Keeps one tree's nodes that are no longer needed, and gives those that it had. Fresh pages
  /// from the system would cost a refit more than all its work.
  std::vector<BoxNode> exchange_spare(std::vector<BoxNode> nodes) const {
    const std::scoped_lock lock(mutex_);
    return std::exchange(spare_, std::move(nodes));
  }

 private:
  mutable std::mutex mutex_;
  mutable std::vector<BoxNode> spare_;
};

/// `before`, which is the plan's tree or a refit of it, with boxes round the facets where
/// `vertices` put them. Nothing if the boxes have grown so loose that a new tree is worth its cost.
std::optional<BoxTree> refitted(const BoxTree& before, const RefitPlan& plan,
                                std::span<const Vec3> vertices, Threads threads);

}  // namespace abut::detail
