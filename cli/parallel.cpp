#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace abut::cli {

void for_each_index(std::size_t count, Threads threads,
                    const std::function<void(std::size_t)>& work) {
  // Fewer queries than this take less time than starting a thread does.
  constexpr std::size_t least_per_thread = 16;
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  const std::size_t allowed = threads.count == 0 ? cores : std::min(threads.count, cores);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(allowed, count / least_per_thread); ++i) {
    // This policy defers the work if no thread can be started.
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, take_turns));
  }
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace abut::cli
