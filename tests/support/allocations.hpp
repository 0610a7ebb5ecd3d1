#pragma once

#include <cstddef>

namespace abut::test {

/// How often this thread has called operator new. Link support/allocations.cpp to use it.
std::size_t allocation_count();

template <class Action>
std::size_t allocations_in(const Action& action) {
  const std::size_t before = allocation_count();
  static_cast<void>(action());
  return allocation_count() - before;
}

}  // namespace abut::test
