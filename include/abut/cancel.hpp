#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>

#include "abut/error.hpp"
#include "abut/export.hpp"

namespace abut {

namespace detail {
class Cancellation;
}

/// A call was given up, because its `CancelScope` said so.
class ABUT_API Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// While it lives, a batch or a long query that this thread has called can be given up.
///
/// They call `should_stop` about 20 times a second, and only on this thread. Once it returns true,
/// they throw Cancelled; if it throws, they throw the same. Their arguments stay fit for use.
/// A short query may never ask, and a simulator's step always runs to its end.
///
/// Of nested scopes the innermost counts. One without a function cancels nothing.
class ABUT_API CancelScope {
 public:
  explicit CancelScope(std::function<bool()> should_stop = {});
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope();

 private:
  friend class detail::Cancellation;

  std::function<bool()> should_stop_;
  CancelScope* outer_;
  const void* thread_;
  std::int64_t next_poll_ = 0;
  std::exception_ptr reason_;
  std::atomic<bool> has_stopped_ = false;
};

}  // namespace abut
