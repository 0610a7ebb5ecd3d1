#include "mesh/weld.hpp"

#include <bit>
#include <limits>

#include "math/vec.hpp"

namespace abut::detail {
namespace {

std::uint64_t hash(const Vec3& point) {
  std::uint64_t mixed = 0;
  for (const double value : {point.x, point.y, point.z}) {
    mixed = (mixed ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15;
    mixed ^= mixed >> 32;
  }
  return (mixed * 0xbf58476d1ce4e5b9) >> 32;
}

}  // namespace

std::vector<std::uint32_t> first_equal_points(std::span<const Vec3> points) {
  constexpr auto vacant = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> table(std::bit_ceil(points.size() * 3 / 2 + 1), vacant);
  std::vector<std::uint32_t> first(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    std::size_t at = hash(without_negative_zero(points[i])) & (table.size() - 1);
    while (table[at] != vacant && points[table[at]] != points[i])
      at = (at + 1) & (table.size() - 1);
    if (table[at] == vacant) table[at] = i;
    first[i] = table[at];
  }
  return first;
}

}  // namespace abut::detail
