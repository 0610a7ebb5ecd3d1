#include "runtime/parallel.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <string>
#include <thread>

#ifdef ABUT_WITH_TBB
#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

#include "abut/error.hpp"
#include "abut/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

#ifdef ABUT_WITH_TBB
namespace {

// oneTBB ends the process if one of its workers cannot start another, so we try first. Under a
// limit on threads or memory we take half of what it allows, and leave the rest to the host.
unsigned startable_threads() {
  std::mutex gate;
  std::vector<std::thread> trial;
  std::unique_lock closed(gate);
  unsigned most = std::numeric_limits<unsigned>::max();
  try {
    while (std::ssize(trial) + 1 < tbb::info::default_concurrency()) {
      trial.emplace_back([&] { const std::lock_guard passing(gate); });
    }
  } catch (const std::exception&) {
    most = 1 + static_cast<unsigned>(trial.size() / 2);
  }
  closed.unlock();
  for (std::thread& thread : trial) thread.join();
  return most;
}

}  // namespace
#endif

// Exported for abut::sim.
ABUT_API void parallel_ranges(std::size_t count, [[maybe_unused]] std::size_t grain,
                              [[maybe_unused]] Threads threads,
                              const std::function<void(std::size_t, std::size_t)>& work) {
  const auto strict_work = [&](std::size_t begin, std::size_t end) {
    const StrictFloats strict;
    work(begin, end);
  };
#ifdef ABUT_WITH_TBB
  if (threads.count != 1 && count > grain) {
    using Range = tbb::blocked_range<std::size_t>;
    const auto run = [&] {
      tbb::parallel_for(Range(0, count, grain),
                        [&](const Range& range) { strict_work(range.begin(), range.end()); });
    };
    static const unsigned startable = startable_threads();
    const unsigned wanted = threads.count == 0 ? startable : std::min(threads.count, startable);
    if (wanted == 1) return strict_work(0, count);
    if (wanted >= static_cast<unsigned>(tbb::this_task_arena::max_concurrency())) return run();
    return tbb::task_arena(static_cast<int>(wanted)).execute(run);
  }
#endif
  strict_work(0, count);
}

std::size_t batch_size(std::span<const Pose> poses_a, std::span<const Pose> poses_b) {
  if (poses_a.size() == 1) return poses_b.size();
  if (poses_b.size() == 1 || poses_b.size() == poses_a.size()) return poses_a.size();
  throw InvalidInput("poses_b", "has " + std::to_string(poses_b.size()) +
                                    " poses, and poses_a has " + std::to_string(poses_a.size()));
}

}  // namespace abut::detail

void abut::for_each_index(std::size_t count, Threads threads,
                          const std::function<void(std::size_t)>& work) {
  detail::parallel_for(count, 1, threads, work);
}
