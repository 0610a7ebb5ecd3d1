#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "shape/topology.hpp"

namespace abut::detail::dynamics {

inline constexpr Index no_set = std::numeric_limits<Index>::max();

/// Sets of the numbers below a count. They are joined, then numbered, then asked about.
class DisjointSets {
 public:
  void reset(std::size_t count) {
    parent_.resize(count);
    std::iota(parent_.begin(), parent_.end(), Index{0});
  }

  /// A number that is not below the count joins nothing.
  void join(Index a, Index b) {
    if (std::max(a, b) >= parent_.size()) return;
    a = root(a);
    b = root(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// Numbers the sets in the order of their least members, and counts them.
  Index number() {
    Index count = 0;
    for (Index i = 0; i < parent_.size(); ++i) {
      parent_[i] = parent_[i] == i ? count++ : parent_[parent_[i]];
    }
    return count;
  }

  [[nodiscard]] Index set_of(Index member) const { return parent_[member]; }

 private:
  Index root(Index i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }

  std::vector<Index> parent_;
};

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

  [[nodiscard]] std::span<const Index> operator[](std::size_t bucket) const {
    return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
  }

 private:
  std::vector<Index> keys_;
  std::vector<Index> starts_;
  std::vector<Index> items_;
};

}  // namespace abut::detail::dynamics
