#include "runtime/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <string>

#include "abut/error.hpp"
#include "abut/parallel.hpp"
#include "runtime/cancel.hpp"
#include "runtime/pool.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {
namespace {

using RangeWork = std::function<void(std::size_t, std::size_t)>;

// Many ranges a thread even out their costs, and short ones bound the wait for a cancellation.
constexpr std::size_t ranges_per_thread = 32;
constexpr std::size_t longest_range = 128;

// Hands out ranges in order, so that all before a failed one have been begun.
class SharedLoop {
 public:
  SharedLoop(std::size_t count, std::size_t length, const RangeWork& work)
      : count_(count), length_(length), work_(work) {}

  void help() noexcept {
    ++helpers_;
    take_ranges();
    const std::lock_guard lock(mutex_);
    if (--helpers_ == 0) helpers_done_.notify_one();
  }

  // Only the caller's thread may ask whether to stop, so it goes on asking until the others end.
  void lead() noexcept {
    take_ranges();
    while (scope_ != nullptr && !helpers_end_within(std::chrono::milliseconds(10))) {
      Cancellation::poll(*scope_);
    }
  }

  void rethrow() const {
    if (scope_ != nullptr) Cancellation::throw_if_stopped(*scope_);
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void take_ranges() {
    const StrictFloats strict;
    const Cancellation under(scope_);
    for (std::size_t begin = 0; (begin = next_.fetch_add(length_)) < count_;) {
      try {
        cancellation_point();
        work_(begin, std::min(begin + length_, count_));
      } catch (...) {
        fail(begin);
      }
    }
  }

  bool helpers_end_within(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return helpers_done_.wait_for(lock, time, [&] { return helpers_ == 0; });
  }

  void fail(std::size_t begin) {
    next_ = count_;
    const std::lock_guard lock(mutex_);
    if (error_ && error_at_ < begin) return;
    error_ = std::current_exception();
    error_at_ = begin;
  }

  std::size_t count_;
  std::size_t length_;
  const RangeWork& work_;
  CancelScope* scope_ = Cancellation::scope();
  std::atomic<std::size_t> next_ = 0;
  std::atomic<unsigned> helpers_ = 0;
  std::mutex mutex_;
  std::condition_variable helpers_done_;
  std::exception_ptr error_;
  std::size_t error_at_ = 0;
};

}  // namespace

// Exported for abut::sim.
ABUT_API void parallel_ranges(std::size_t count, std::size_t grain, Threads threads,
                              const RangeWork& work) {
  const unsigned usable = count > grain ? usable_threads(threads) : 1;
  if (usable == 1 && Cancellation::scope() == nullptr) {
    const StrictFloats strict;
    return work(0, count);
  }
  const std::size_t length = std::max(
      grain, std::clamp<std::size_t>(count / (usable * ranges_per_thread), 1, longest_range));
  SharedLoop loop(count, length, work);
  if (usable == 1) {
    loop.lead();
  } else {
    const auto needed =
        static_cast<unsigned>(std::min<std::size_t>(usable, (count - 1) / length + 1));
    share_work(
        needed, usable, [&] { loop.lead(); }, [&] { loop.help(); });
  }
  loop.rethrow();
}

std::size_t batch_size(std::size_t poses_a, std::size_t poses_b) {
  if (poses_a == 1) return poses_b;
  if (poses_b == 1 || poses_b == poses_a) return poses_a;
  throw InvalidInput("poses_b", "has " + std::to_string(poses_b) + " poses, and poses_a has " +
                                    std::to_string(poses_a));
}

}  // namespace abut::detail

void abut::for_each_index(std::size_t count, Threads threads,
                          const std::function<void(std::size_t)>& work, std::size_t grain) {
  detail::parallel_for(count, grain, threads, work);
}
