#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace abut::detail {

/// A binary heap with the one operation that the standard's lacks: replacing the top in place.
class MinHeap {
 public:
  MinHeap() { entries_.reserve(128); }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::int64_t top() const { return entries_.front(); }

  void push(std::int64_t entry) {
    std::size_t hole = entries_.size();
    entries_.push_back(entry);
    for (; hole > 0 && entry < entries_[(hole - 1) / 2]; hole = (hole - 1) / 2)
      entries_[hole] = entries_[(hole - 1) / 2];
    entries_[hole] = entry;
  }

  void replace_top(std::int64_t entry) {
    const std::size_t size = entries_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(entries_[std::min(child + 1, size - 1)] < entries_[child]);
      if (entry <= entries_[child]) break;
      entries_[hole] = entries_[child];
      hole = child;
    }
    entries_[hole] = entry;
  }

  void pop() {
    const std::int64_t last = entries_.back();
    entries_.pop_back();
    if (!empty()) replace_top(last);
  }

 private:
  std::vector<std::int64_t> entries_;
};

}  // namespace abut::detail
