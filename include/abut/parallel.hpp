#pragma once

#include <cstddef>
#include <functional>

#include "abut/export.hpp"
#include "abut/threads.hpp"

namespace abut {

/// Calls `work(i)` for each i below `count`, in any order, on the threads that abut's own batches
/// use. It is meant for a list of queries. If calls throw, one of their exceptions is passed on.
ABUT_API void for_each_index(std::size_t count, Threads threads,
                             const std::function<void(std::size_t)>& work);

}  // namespace abut
