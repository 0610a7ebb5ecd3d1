#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace abut::detail {

/// A value of an immutable object that is made on first use, by one of the threads that ask.
/// `Value` need be complete only where it is made.
template <class Value>
class Lazy {
 public:
  /// `make` must not wait for other threads, which may be waiting for it. If it throws, the next
  /// call tries again.
  template <class Make>
  const Value& get(const Make& make) const {
    if (!is_made_.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(mutex_);
      if (!value_) value_ = std::shared_ptr<const Value>(new Value(make()));
      is_made_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> is_made_ = false;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Value> value_;
};

}  // namespace abut::detail
