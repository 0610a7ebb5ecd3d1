#pragma once

#include <pthread.h>

#include <cstddef>
#include <system_error>

namespace abut::test {

/// Runs `action` on a thread with a stack of 512 KiB, the default on macOS, and waits for it.
template <class Action>
void on_small_stack(Action action) {
  constexpr std::size_t bytes = std::size_t{512} << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  // A large frame would step over a guard of one page.
  pthread_attr_setguardsize(&attributes, 2 * bytes);
  const auto run = [](void* given) -> void* {
    (*static_cast<Action*>(given))();
    return nullptr;
  };
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, &action);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category());
  pthread_join(thread, nullptr);
}

}  // namespace abut::test
