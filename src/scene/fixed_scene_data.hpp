#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "abut/fixed_scene.hpp"
#include "tree/bounds_tree.hpp"

namespace abut::detail {

/// What a fixed::Scene holds. Its pages and trees never change, so copies share them.
///
/// Each body is listed under a roomy box, which it may move in. New listings gather in `recent`,
/// and then merge into trees that at least halve in size: bodies that stand still sink into the
/// largest, which is seldom built again.
struct FixedSceneData {
  struct Entry : fixed::SceneBody {
    Bounds box;
    Bounds room;
    /// That of its listing. Any other with its id is stale.
    std::uint64_t serial = 0;
    std::uint64_t body_hash = 0;
  };

  /// The entries of some consecutive ids, ascending. It is not empty.
  struct Page {
    static constexpr std::size_t span = 16;

    std::size_t number;
    std::shared_ptr<const std::vector<Entry>> entries;
  };

  struct Listing {
    Bounds room;
    fixed::BodyId id;
    std::uint64_t serial;
  };

  struct Tree {
    std::vector<Listing> listings;
    BoundsTree boxes;
  };

  std::vector<Page> pages;
  std::vector<std::shared_ptr<const Tree>> trees;
  std::vector<Listing> recent;
  std::size_t size = 0;
  fixed::BodyId next_id = 0;
  std::uint64_t next_serial = 0;
  /// The sum of the entries' hashes.
  std::uint64_t entry_hashes = 0;
  std::array<fixed::Groups, fixed::group_count> excluded{};

  static const FixedSceneData& of(const fixed::Scene& scene) { return *scene.data_; }

  /// Null if there is no such body.
  [[nodiscard]] const Entry* find(fixed::BodyId id) const;

  /// Calls `visit(entry)` for each body that the filter admits and whose box `enter` admits,
  /// roughly from `near` outward.
  template <class Enter, class Visit>
  void search(const fixed::Filter& filter, const Vec3& near, const Enter& enter,
              const Visit& visit) const {
    const auto offer = [&](const Listing& listing) {
      if (!enter(listing.room) || listing.id == filter.skip) return;
      const Entry* const entry = find(listing.id);
      if (entry && entry->serial == listing.serial && (filter.groups >> entry->group & 1) != 0 &&
          enter(entry->box))
        visit(*entry);
    };
    for (const auto& tree : trees) {
      tree->boxes.search(near, enter,
                         [&](const BoundsTree::Item& item) { offer(tree->listings[item.index]); });
    }
    std::ranges::for_each(recent, offer);
  }
};

}  // namespace abut::detail
