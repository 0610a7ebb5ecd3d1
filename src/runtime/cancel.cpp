#include "runtime/cancel.hpp"

#include <chrono>
#include <utility>

namespace abut {
namespace {

// Its address also tells the threads apart.
thread_local CancelScope* current_scope = nullptr;

}  // namespace

CancelScope::CancelScope(std::function<bool()> should_stop)
    : should_stop_(std::move(should_stop)),
      outer_(std::exchange(current_scope, should_stop_ ? this : nullptr)),
      thread_(&current_scope) {}

CancelScope::~CancelScope() { current_scope = outer_; }

namespace detail {

Cancellation::Cancellation(CancelScope* scope) : outer_(std::exchange(current_scope, scope)) {}

Cancellation::~Cancellation() { current_scope = outer_; }

CancelScope* Cancellation::scope() { return current_scope; }

void Cancellation::poll(CancelScope& scope) noexcept {
  using Clock = std::chrono::steady_clock;
  // Asking may be slow: Python's answer can wait 5 ms for the interpreter's lock.
  constexpr Clock::duration interval = std::chrono::milliseconds(50);
  if (scope.thread_ != &current_scope || scope.has_stopped_) return;
  const std::int64_t now = Clock::now().time_since_epoch().count();
  if (now < scope.next_poll_) return;
  if (std::exchange(scope.next_poll_, now + interval.count()) == 0) return;
  try {
    // It may call abut itself.
    const Cancellation shield(nullptr);
    if (scope.should_stop_()) throw Cancelled();
  } catch (...) {
    scope.reason_ = std::current_exception();
    scope.has_stopped_ = true;
  }
}

void Cancellation::throw_if_stopped(const CancelScope& scope) {
  if (scope.has_stopped_) std::rethrow_exception(scope.reason_);
}

void cancellation_point() {
  if (CancelScope* scope = current_scope) {
    Cancellation::poll(*scope);
    Cancellation::throw_if_stopped(*scope);
  }
}

}  // namespace detail
}  // namespace abut
