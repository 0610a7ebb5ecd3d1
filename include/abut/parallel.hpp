#pragma once

#include <cstddef>
#include <functional>

#include "abut/export.hpp"
#include "abut/threads.hpp"

namespace abut {

/// Calls `work(i)` for each i below `count`, in any order, on the threads that abut's own batches
/// use. It is meant for a list of queries. A thread takes at least `grain` of them at a time.
///
/// Once a call has thrown, few more begin. The exception of the least index is passed on, so an
/// error names the same query on any number of threads.
ABUT_API void for_each_index(std::size_t count, Threads threads,
                             const std::function<void(std::size_t)>& work, std::size_t grain = 1);

/// Ends the threads that abut has started, unless oneTBB is still in use elsewhere. They start
/// again when needed. Call it before `fork`: a child that has lost running threads works on one
/// alone.
ABUT_API void release_threads();

}  // namespace abut
