#pragma once

#include <cstddef>
#include <functional>

#include "abut/threads.hpp"

namespace abut::detail {

/// How many threads a loop that starts here may use.
unsigned usable_threads(Threads threads);

/// Calls `own` on this thread, and meanwhile offers `help` to `count - 1` others, of `limit` that
/// they may use together. An offer that none takes is run here afterwards. Neither may throw.
void share_work(unsigned count, unsigned limit, const std::function<void()>& own,
                const std::function<void()>& help);

}  // namespace abut::detail
