#pragma once

#include <Python.h>

#include <chrono>
#include <thread>

#include "abut/cancel.hpp"

namespace abut::python {

/// Calls a function of Python's C interface that may wait for the interpreter's lock.
///
/// Before 3.14, an interpreter that is exiting ends a daemon thread there by unwinding its stack,
/// which would abort the process at the first destructor. Like later versions, this parks it.
template <class Call>
auto parking_at_exit(const Call& call) noexcept {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

/// Gives up the interpreter's lock while it lives.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    parking_at_exit([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Holds the interpreter's lock while it lives.
class Locked {
 public:
  Locked() = default;
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = parking_at_exit([] { return PyGILState_Ensure(); });
};

/// Runs the handlers of pending signals, and throws what they raise, or else gives false. It takes
/// the interpreter's lock.
bool check_signals();

/// Calls `work` without the interpreter's lock. Ctrl-C ends it.
template <class Work>
auto unlocked(const Work& work) {
  const CancelScope scope(check_signals);
  const Unlocked released;
  return work();
}

}  // namespace abut::python
