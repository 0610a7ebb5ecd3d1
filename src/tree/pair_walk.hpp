#pragma once

#include <vector>

#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"

namespace abut::detail {

/// Calls `open(pair, due)` on `root`, and on each pair of boxes that such a call appends to `due`,
/// in any order and from any thread.
template <class Pair, class Open>
void walk_pairs(const Pair& root, Threads threads, const Open& open) {
  constexpr std::size_t tasks = 256;
  std::vector<Pair> level = {root};
  while (!level.empty() && level.size() < tasks) {
    std::vector<Pair> next;
    for (const Pair& pair : level) open(pair, next);
    level.swap(next);
  }
  parallel_ranges(level.size(), 4, threads, [&](std::size_t begin, std::size_t end) {
    std::vector<Pair> due(level.begin() + begin, level.begin() + end);
    for (std::size_t step = 0; !due.empty(); ++step) {
      cancellation_point(step);
      const Pair pair = due.back();
      due.pop_back();
      open(pair, due);
    }
  });
}

}  // namespace abut::detail
