// Stands in for the library's scheduler, by coming first on the linker's command line.
// ThreadSanitizer cannot see how oneTBB orders its threads.

#include <thread>
#include <vector>

#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

void parallel_ranges(std::size_t count, std::size_t /*grain*/, Threads threads,
                     const std::function<void(std::size_t, std::size_t)>& work) {
  thread_local bool is_worker = false;
  if (threads.count == 1 || count < 2 || is_worker) {
    const StrictFloats strict;
    return work(0, count);
  }
  // Neighbours go to different threads, whatever the grain, to give a race its best chance.
  constexpr std::size_t worker_count = 3;
  std::vector<std::jthread> workers;
  for (std::size_t first = 0; first < worker_count; ++first) {
    workers.emplace_back([&, first] {
      is_worker = true;
      const StrictFloats strict;
      for (std::size_t i = first; i < count; i += worker_count) work(i, i + 1);
    });
  }
}

}  // namespace abut::detail
