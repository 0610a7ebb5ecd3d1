// All that abut asks of oneTBB.

#include "runtime/pool.hpp"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "abut/parallel.hpp"

namespace abut::detail {
namespace {

std::atomic<bool> has_workers = false;
// In the child of a fork, the workers are gone, and the locks that they held stay taken.
std::atomic<bool> has_lost_workers = false;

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

unsigned usable_threads(Threads threads) {
  if (threads.count == 1 || has_lost_workers) return 1;
  has_workers = true;
  static const unsigned startable = [] {
    pthread_atfork(nullptr, nullptr, [] { has_lost_workers = has_workers.load(); });
    return startable_threads();
  }();
  const auto in_arena = static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
  return std::min({threads.count == 0 ? in_arena : threads.count, in_arena, startable});
}

void share_work(unsigned count, unsigned limit, const std::function<void()>& own,
                const std::function<void()>& help) {
  // A host's cancellation must not reach our tasks, nor may a thread that waits for them take up
  // other work: that could want a lock which the thread holds.
  const auto run = [&] {
    tbb::this_task_arena::isolate([&] {
      tbb::task_group_context context(tbb::task_group_context::isolated);
      tbb::task_group helpers(context);
      for (unsigned i = 1; i < count; ++i) helpers.run(std::cref(help));
      own();
      helpers.wait();
    });
  };
  if (limit == static_cast<unsigned>(tbb::this_task_arena::max_concurrency())) return run();
  tbb::task_arena(static_cast<int>(limit)).execute(run);
}

}  // namespace abut::detail

void abut::release_threads() {
  if (detail::has_lost_workers || !detail::has_workers.exchange(false)) return;
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  if (!tbb::finalize(scheduler, std::nothrow)) detail::has_workers = true;
}
