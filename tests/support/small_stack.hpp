#pragma once

#include <gtest/gtest.h>
#include <pthread.h>

#include <cstddef>

namespace abut::test {

/// Runs `action` on a thread with a stack of 1 MiB, and waits for it.
template <class Action>
void on_small_stack(Action action) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::size_t{1} << 20), 0);
  const auto run = [](void* given) -> void* {
    (*static_cast<Action*>(given))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &action), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace abut::test
