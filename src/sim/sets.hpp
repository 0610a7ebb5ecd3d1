#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "math/disjoint_sets.hpp"
#include "shape/topology.hpp"

namespace abut::detail::dynamics {

inline constexpr Index no_set = std::numeric_limits<Index>::max();

/// The numbers below a count, sorted into buckets, each ascending.
class Buckets {
 public:
  /// `bucket_of` may leave a number out, with `no_set`.
  template <class BucketOf>
  void fill(std::size_t buckets, std::size_t count, const BucketOf& bucket_of) {
    keys_.resize(count);
    starts_.assign(buckets + 2, 0);
    for (Index i = 0; i < count; ++i) {
      keys_[i] = bucket_of(i);
      if (keys_[i] != no_set) ++starts_[keys_[i] + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for (Index i = 0; i < count; ++i) {
      if (keys_[i] != no_set) items_[starts_[keys_[i] + 1]++] = i;
    }
  }

  /// The same for the numbers of an ascending list.
  template <class BucketOf>
  void sort(std::size_t buckets, std::span<const Index> list, const BucketOf& bucket_of) {
    fill(buckets, list.size(), [&](Index i) { return bucket_of(list[i]); });
    for (Index& item : items_) item = list[item];
  }

  [[nodiscard]] std::span<const Index> operator[](std::size_t bucket) const {
    return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
  }

 private:
  std::vector<Index> keys_;
  std::vector<Index> starts_;
  std::vector<Index> items_;
};

/// Finds the edges of a graph that are near its marked nodes.
class Neighbourhood {
 public:
  /// Starts a graph of the numbers below a count. The last is the ground, which leads nowhere.
  void reset(std::size_t count) {
    hops_.assign(count, out_of_reach);
    edges_.clear();
  }

  /// Edges are numbered as they are added.
  void add_edge(Index a, Index b) { edges_.push_back({a, b}); }
  [[nodiscard]] const std::array<Index, 2>& ends(std::size_t edge) const { return edges_[edge]; }

  void mark_ends(std::size_t edge) { hops_[edges_[edge][0]] = hops_[edges_[edge][1]] = 0; }

  /// Keeps those that are on a path of at most `reach` of them from a marked node.
  void keep_near(std::vector<Index>& edges, std::uint8_t reach) {
    for (std::uint8_t hop = 1; hop <= reach; ++hop) {
      for (const Index edge : edges) {
        if (hops_to(edge) >= hop) continue;
        for (const Index node : edges_[edge]) hops_[node] = std::min(hops_[node], hop);
      }
    }
    std::erase_if(edges, [&](Index edge) { return hops_to(edge) >= reach; });
  }

  /// Whether it is an end of an edge that was kept.
  [[nodiscard]] bool is_near(Index node) const { return hops_[node] != out_of_reach; }

 private:
  static constexpr std::uint8_t out_of_reach = 255;

  std::uint8_t hops_to(Index edge) {
    hops_.back() = out_of_reach;
    return std::min(hops_[edges_[edge][0]], hops_[edges_[edge][1]]);
  }

  std::vector<std::array<Index, 2>> edges_;
  /// For each node, the number of edges between it and a marked one.
  std::vector<std::uint8_t> hops_;
};

}  // namespace abut::detail::dynamics
