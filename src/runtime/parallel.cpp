#include "runtime/parallel.hpp"

#include <string>

#ifdef ABUT_WITH_TBB
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

#include "abut/error.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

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
    const auto available = static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
    if (threads.count == 0 || threads.count >= available) return run();
    return tbb::task_arena(static_cast<int>(threads.count)).execute(run);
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
