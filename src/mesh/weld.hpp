#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "abut/geometry.hpp"

namespace abut::detail {

/// Keeps a list of points free of repeats. All inline, since the file readers use it too.
class VertexWelder {
 public:
  /// It takes this many points before it first has to grow.
  explicit VertexWelder(std::size_t expected = 0)
      : slots_(std::bit_ceil(2 * expected + 2), vacant) {}

  /// The index in `points` of the one with these bits, which is appended if it is new. The list
  /// starts empty, and nothing else may change it.
  std::uint32_t add(const Vec3& point, std::vector<Vec3>& points) {
    if (2 * points.size() >= slots_.size()) {
      slots_.assign(4 * points.size(), vacant);
      for (std::uint32_t i = 0; i < points.size(); ++i) slot_for(points[i], points) = i;
    }
    std::uint32_t& slot = slot_for(point, points);
    if (slot == vacant) {
      points.push_back(point);
      slot = static_cast<std::uint32_t>(points.size() - 1);
    }
    return slot;
  }

  /// Speeds up an `add` of this point that comes a little later. GCC drops a call that only
  /// prefetches, unless it is inlined.
  [[gnu::always_inline]] void expect(const Vec3& point) const {
    __builtin_prefetch(&slots_[hash(std::bit_cast<Bits>(point)) & (slots_.size() - 1)]);
  }

 private:
  using Bits = std::array<std::uint64_t, 3>;
  static constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();

  static std::uint64_t hash(const Bits& bits) {
    std::uint64_t mixed = 0;
    for (const std::uint64_t word : bits) {
      mixed = (mixed ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
      mixed ^= mixed >> 32;
    }
    return mixed;
  }

  std::uint32_t& slot_for(const Vec3& point, const std::vector<Vec3>& points) {
    const auto bits = std::bit_cast<Bits>(point);
    for (std::uint64_t probe = hash(bits);; ++probe) {
      std::uint32_t& slot = slots_[probe & (slots_.size() - 1)];
      if (slot == vacant) return slot;
      const auto held = std::bit_cast<Bits>(points[slot]);
      if (held[0] == bits[0] && held[1] == bits[1] && held[2] == bits[2]) return slot;
    }
  }

  // A hash table of indices, a power of two long and at most half full.
  std::vector<std::uint32_t> slots_;
};

}  // namespace abut::detail
