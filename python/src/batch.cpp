// The library's own batches cannot be interrupted, and would leave the reading of the poses to one
// thread. These threads also end with the call, so that a process can fork afterwards.

#include "batch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace abut::python {
namespace {

using Clock = std::chrono::steady_clock;

/// The time that one range should take. A batch shorter than this starts no thread.
constexpr std::chrono::microseconds range_time{100};
/// Bounds the wait for an interrupt where cheap rows are followed by costly ones.
constexpr std::size_t longest_range(Cost cost) { return cost == Cost::heavy ? 16 : 256; }
/// A poll may wait 5 ms for the interpreter's lock.
constexpr std::chrono::milliseconds poll_interval{100};

unsigned usable_processors() {
#ifdef __linux__
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) == 0) return CPU_COUNT(&usable);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

class Batch {
 public:
  Batch(std::size_t count, Cost cost, const std::function<void(std::size_t, std::size_t)>& work)
      : count_(count), longest_(longest_range(cost)), work_(work) {}

  /// Takes ranges until none is left, and calls `between(now)` after each.
  template <class Between>
  void take_part(const Between& between) noexcept {
    std::size_t length = 1;
    for (Clock::time_point last = Clock::now();;) {
      const std::size_t begin = next_.fetch_add(length);
      if (begin >= count_) return;
      try {
        work_(begin, std::min(begin + length, count_));
        const Clock::time_point now = Clock::now();
        length = now - last < range_time ? std::min(2 * length, longest_) : (length + 1) / 2;
        last = now;
        between(now);
      } catch (...) {
        fail(begin);
      }
    }
  }

  [[nodiscard]] std::size_t rows_left() const { return count_ - std::min(count_, next_.load()); }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void fail(std::size_t row) {
    next_ = count_;
    const std::lock_guard lock(error_mutex_);
    if (error_ && error_row_ < row) return;
    error_ = std::current_exception();
    error_row_ = row;
  }

  std::size_t count_;
  std::size_t longest_;
  const std::function<void(std::size_t, std::size_t)>& work_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex error_mutex_;
  std::exception_ptr error_;
  std::size_t error_row_ = 0;
};

std::vector<std::thread> start_helpers(Batch& batch, unsigned threads) {
  const unsigned usable = usable_processors();
  const std::size_t wanted = (threads == 0 ? usable : std::min(threads, usable)) - 1;
  const std::size_t count = std::min(wanted, batch.rows_left());
  std::vector<std::thread> helpers;
  helpers.reserve(count);
  try {
    while (helpers.size() < count) {
      helpers.emplace_back([&batch] { batch.take_part([](Clock::time_point /*now*/) {}); });
    }
  } catch (const std::system_error&) {
    // The system allows no more threads, and those that run will do the work.
  }
  return helpers;
}

}  // namespace

void run_batch(std::size_t count, unsigned threads, Cost cost,
               const std::function<void(std::size_t, std::size_t)>& work,
               const std::function<void()>& poll) {
  Batch batch(count, cost, work);
  std::vector<std::thread> helpers;
  bool may_start_helpers = threads != 1;
  const Clock::time_point start = Clock::now();
  Clock::time_point polled = start;
  batch.take_part([&](Clock::time_point now) {
    if (may_start_helpers && now - start >= range_time) {
      may_start_helpers = false;
      helpers = start_helpers(batch, threads);
    }
    if (now - polled >= poll_interval) {
      polled = now;
      poll();
    }
  });
  for (std::thread& helper : helpers) helper.join();
  batch.rethrow();
}

}  // namespace abut::python
