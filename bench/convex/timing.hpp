#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <numeric>
#include <vector>

#include "convex/engine.hpp"

namespace abut::bench {

/// Times passes over a list of poses in short slices, and keeps each slice's best, so that another
/// process's turn on the core spoils no figure.
class SlicedTimer {
 public:
  explicit SlicedTimer(std::size_t count)
      : count_(count),
        best_((count + slice - 1) / slice, std::numeric_limits<double>::infinity()) {}

  /// `work` takes a Range.
  template <class Work>
  void pass(const Work& work) {
    for (std::size_t i = 0; i < best_.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      work(Range{i * slice, std::min((i + 1) * slice, count_)});
      const std::chrono::duration<double, std::nano> time =
          std::chrono::steady_clock::now() - start;
      best_[i] = std::min(best_[i], time.count());
    }
  }

  [[nodiscard]] double nanoseconds_each() const {
    return std::accumulate(best_.begin(), best_.end(), 0.0) / static_cast<double>(count_);
  }

 private:
  static constexpr std::size_t slice = 64;

  std::size_t count_;
  std::vector<double> best_;
};

}  // namespace abut::bench
