#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace abut::detail::io {

/// The number stored at `bytes` in this byte order.
template <class Number>
Number load(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Number)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<Number>(copy);
}

}  // namespace abut::detail::io
