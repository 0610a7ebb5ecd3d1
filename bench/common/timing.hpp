#pragma once

#include <algorithm>
#include <cmath>
#include <ctime>
#include <limits>
#include <span>

namespace abut::bench {

/// By the wall, or by the processor time of this thread, which other work on the machine disturbs
/// less.
enum class Clock { wall, thread };

inline double now(Clock clock) {
  timespec time{};
  clock_gettime(clock == Clock::wall ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Reading a thread's clock takes about a microsecond, so shorter work is repeated between
/// readings.
inline constexpr double shortest_reading = 1e-4;

/// The least time of one call, over at least `runs` readings and at least `seconds` in all.
template <class Work>
double least_seconds(int runs, double seconds, const Work& work, Clock clock = Clock::thread) {
  double least = std::numeric_limits<double>::infinity();
  for (int calls = 1; runs > 0 || seconds > 0; --runs) {
    const double start = now(clock);
    for (int i = 0; i < calls; ++i) work();
    const double taken = now(clock) - start;
    least = std::min(least, taken / calls);
    seconds -= taken;
    if (taken < shortest_reading) calls *= 2;
  }
  return least;
}

inline double geometric_mean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace abut::bench
