#pragma once

#include <cstddef>

#include "abut/cancel.hpp"

namespace abut::detail {

/// Throws if the caller's CancelScope says to stop. It takes some 30 ns under one, and 2 otherwise.
/// Exported for abut::io.
ABUT_API void cancellation_point();

/// For the rounds of a tight loop: one in 256 is a cancellation point.
inline void cancellation_point(std::size_t round) {
  if (round % 256 == 255) cancellation_point();
}

/// While it lives, this thread works under another thread's scope, which may be null.
class Cancellation {
 public:
  explicit Cancellation(CancelScope* scope);
  Cancellation(const Cancellation&) = delete;
  Cancellation& operator=(const Cancellation&) = delete;
  ~Cancellation();

  /// Null if this thread's work cannot be cancelled.
  static CancelScope* scope();

  /// Asks whether to stop, if this is the scope's own thread and the time has come.
  static void poll(CancelScope& scope) noexcept;

  static void throw_if_stopped(const CancelScope& scope);

 private:
  CancelScope* outer_;
};

}  // namespace abut::detail
