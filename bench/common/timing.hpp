#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <span>

namespace abut::bench {

/// The least time of one call, over at least `runs` calls and at least `seconds` in all.
template <class Work>
double least_seconds(int runs, double seconds, const Work& work) {
  double least = std::numeric_limits<double>::infinity();
  for (; runs > 0 || seconds > 0; --runs) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count());
    seconds -= taken.count();
  }
  return least;
}

inline double geometric_mean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace abut::bench
