#include "same_bits/inputs.hpp"

#include <bit>
#include <cstdlib>

namespace abut::test {
namespace {

// count * 2^exponent, which must be a double.
double exactly(std::int64_t count, int exponent) {
  if (count == 0) return 0;
  const auto magnitude = static_cast<std::uint64_t>(std::abs(count));
  const int top = 63 - std::countl_zero(magnitude);
  const int biased = top + exponent + 1023;
  const std::uint64_t sign = count < 0 ? std::uint64_t{1} << 63 : 0;
  if (biased <= 0) return std::bit_cast<double>(sign | (magnitude << (exponent + 1074)));
  const std::uint64_t fraction = (magnitude << (52 - top)) - (std::uint64_t{1} << 52);
  return std::bit_cast<double>(sign | (static_cast<std::uint64_t>(biased) << 52) | fraction);
}

}  // namespace

double Inputs::length(int low, int high) {
  const int fine = aligned_ ? 0 : 24;
  return exactly(random_.integer(low * (1 << fine), high * (1 << fine)), exponent_ - 2 - fine);
}

Vec3 Inputs::point(int reach) {
  return {length(-reach, reach), length(-reach, reach), length(-reach, reach)};
}

Vec3 Inputs::direction() {
  const int reach = aligned_ ? 0 : 1000;
  const auto part = [&] { return exactly(random_.integer(-reach, reach), -9); };
  return {part(), 1, part()};
}

Pose Inputs::pose(int reach) {
  const auto part = [&] {
    if (!aligned_) return exactly(random_.integer(-1 << 24, 1 << 24), -23);
    const int tilt = random_.integer(0, 9) == 0 ? random_.integer(-50, -10) : 0;
    return exactly(random_.integer(-1, 1), tilt);
  };
  return {point(reach), Rotation{1, part(), part(), part()}};
}

std::vector<Pose> Inputs::poses(int count, int reach) {
  std::vector<Pose> made(count);
  for (Pose& one : made) one = pose(reach);
  return made;
}

Shape Inputs::shape(int kind) {
  const auto size = [&] { return length(1, 4); };
  switch (kind) {
    case 0:
      return Point{};
    case 1:
      return Segment{{point(4), point(4)}};
    case 2:
      return Triangle{{point(4), point(4), point(4)}};
    case 3: {
      std::vector<Vec3> points(40);
      for (Vec3& one : points) one = point(3);
      return Hull{points};
    }
    case 4:
      return Sphere{size()};
    case 5:
      return Box{{size(), size(), size()}};
    case 6:
      return Capsule{size(), size(), direction()};
    case 7:
      return Cylinder{size(), size(), direction()};
    case 8:
      return Cone{size(), size(), direction()};
    case 9:
      return CircleSlab{size(), size()};
    case 10:
      return CapsuleSlab{size(), size(), size()};
    default:
      return Prism{{{size(), 0}, {0, size()}, {length(-4, -1), 0}, {0, length(-4, -1)}}, size()};
  }
}

std::vector<Mesh> Inputs::meshes(Threads threads) {
  std::vector<Triangle> soup(24);
  for (Triangle& triangle : soup) triangle = {{point(3), point(3), point(3)}};
  return {tessellate(shape(4), 16), tessellate(shape(7), 12), tessellate(shape(5)),
          Mesh(soup, {.threads = threads})};
}

Curve Inputs::curve() {
  Loop loop = {.points = std::vector<Vec2>(20)};
  for (Vec2& one : loop.points) one = {length(-2, 2), length(-2, 2)};
  return Curve({loop});
}

std::vector<Inputs> all_styles(std::uint64_t seed) {
  return {{seed, 0, false}, {seed + 1, 0, true}, {seed + 2, -1030, false}, {seed + 3, 300, false}};
}

}  // namespace abut::test
