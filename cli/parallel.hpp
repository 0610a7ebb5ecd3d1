#pragma once

#include <cstddef>
#include <functional>

#include "abut/threads.hpp"

namespace abut::cli {

/// Calls `work(i)` for each i below `count`, in any order and on several threads.
void for_each_index(std::size_t count, Threads threads,
                    const std::function<void(std::size_t)>& work);

}  // namespace abut::cli
