#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "abut/assembly.hpp"
#include "abut/parallel.hpp"

namespace abut::detail {

/// Calls `work(i)` for each i below `count` on all threads, and `progress` now and then on this
/// one.
template <class Work>
void in_slices(std::size_t count, std::string_view noun, const Progress& progress, Threads threads,
               const Work& work) {
  // Threads wait for each other at the end of a slice, so slices are few and long.
  const std::size_t slice = std::max<std::size_t>(count / 50, 128);
  for (std::size_t done = 0; done < count; done += slice) {
    if (progress) progress(noun, done, count);
    for_each_index(std::min(slice, count - done), threads, [&](std::size_t i) { work(done + i); });
  }
}

}  // namespace abut::detail
