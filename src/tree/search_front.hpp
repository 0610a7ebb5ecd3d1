#pragma once

#include <cstdint>
#include <vector>

#include "tree/box_tree.hpp"

namespace abut::detail {

/// The pairs of boxes that searches have opened, with a lower bound on each pair's distance.
class SearchFront {
 public:
  static constexpr std::uint32_t none = 0;

  /// The pairs that opening one box of a pair gives.
  struct Branch {
    /// The bounds, in the search's own code, as they were at `travelled`.
    Slots<std::int32_t> keys;
    Slots<std::uint32_t> below;
    std::uint32_t opened_side;
    double travelled;
  };

  /// No distance between a point of each mesh has ever changed by more than this did meanwhile.
  double travelled = 0;
  std::uint32_t root = none;
  /// Entry `none` is not used.
  std::vector<Branch> branches = {Branch{}};

  [[nodiscard]] bool is_full() const { return spare_.empty() && branches.size() == most_branches; }

  std::uint32_t add() {
    if (spare_.empty()) {
      branches.emplace_back();
      return static_cast<std::uint32_t>(branches.size() - 1);
    }
    const std::uint32_t index = spare_.back();
    spare_.pop_back();
    return index;
  }

  /// Removes a branch and all below it, and sets `index` to `none`.
  void cut_off(std::uint32_t& index) {
    for (std::uint32_t& below : branches[index].below) {
      if (below != none) cut_off(below);
    }
    spare_.push_back(index);
    index = none;
  }

  void clear() {
    travelled = 0;
    root = none;
    branches.resize(1);
    spare_.clear();
  }

 private:
  static constexpr std::size_t most_branches = 1 << 13;

  std::vector<std::uint32_t> spare_;
};

}  // namespace abut::detail
