#pragma once

#include <cstddef>
#include <functional>

namespace abut::python {

/// Whether one query can take long. A heavy one is worth giving up the interpreter's lock for.
enum class Cost : bool { light, heavy };

/// Calls `work(begin, end)` on ranges that together cover [0, count) once, on up to `threads`
/// threads, or on all for 0. The calling thread is one of them, and calls `poll` between its ranges
/// many times a second.
///
/// If either throws, no new range is begun. Of several exceptions, that of the first range is
/// thrown, so an error names the same row on any number of threads.
void run_batch(std::size_t count, unsigned threads, Cost cost,
               const std::function<void(std::size_t, std::size_t)>& work,
               const std::function<void()>& poll);

}  // namespace abut::python
