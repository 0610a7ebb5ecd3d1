#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace abut::detail {

/// Sets of the numbers below a count. They are joined, then numbered, then asked about.
class DisjointSets {
 public:
  void reset(std::size_t count) {
    parent_.resize(count);
    std::iota(parent_.begin(), parent_.end(), 0U);
  }

  /// A number that is not below the count joins nothing.
  void join(std::uint32_t a, std::uint32_t b) {
    if (std::max(a, b) >= parent_.size()) return;
    a = root(a);
    b = root(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// The least member of its set, until the sets are numbered.
  std::uint32_t root(std::uint32_t i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }

  /// Numbers the sets in the order of their least members, and counts them.
  std::uint32_t number() {
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < parent_.size(); ++i) {
      parent_[i] = parent_[i] == i ? count++ : parent_[parent_[i]];
    }
    return count;
  }

  [[nodiscard]] std::uint32_t set_of(std::uint32_t member) const { return parent_[member]; }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace abut::detail
