#pragma once

#include <chrono>

namespace abut::bench {

template <class Work>
double nanoseconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace abut::bench
