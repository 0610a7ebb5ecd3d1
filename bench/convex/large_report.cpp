#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <vector>

#include "abut/proximity.hpp"
#include "common/timing.hpp"
#include "convex/fixed_pairs.hpp"
#include "convex/reports.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

struct Cloud {
  const char* name;
  /// Point i of n.
  std::function<Vec3(int, int, test::Random&)> point;
};

Vec3 on_circle(int i, int count, double y) {
  const double angle = 2 * std::numbers::pi * i / count;
  return {std::cos(angle), y, std::sin(angle)};
}

std::vector<Cloud> clouds() {
  using namespace detail;
  using test::Random;
  const auto grid = [](int i, int n, Random& /*random*/) {
    const auto side = static_cast<int>(std::lround(std::cbrt(n)));
    const auto place = [&](int step) { return 2.0 * step / side - 1; };
    return Vec3{place(i % side), place(i / side % side), place(i / side / side)};
  };
  const Matrix3 turn = Rotation(5, 1, 2, 3).matrix();
  return {
      {"sphere", [](int, int, Random& random) { return random.direction(); }},
      {"sphere, in pairs",
       [](int i, int, Random& random) { return Random(i / 2).direction() + random.point(1e-12); }},
      {"ball", [](int, int,
                  Random& random) { return std::cbrt(random.uniform(0, 1)) * random.direction(); }},
      {"cylinder, rims",
       [](int i, int n, Random&) { return on_circle(i / 2, n / 2, 2 * (i % 2) - 1); }},
      {"cylinder, side",
       [](int i, int n, Random& random) { return on_circle(i, n, random.uniform(-1, 1)); }},
      {"cone",
       [](int i, int n, Random&) {
         return i == 0 ? Vec3{0, 1, 0} : on_circle(i, n, -1);
       }},
      {"grid", grid},
      {"grid, turned", [=](int i, int n, Random& random) { return turn * grid(i, n, random); }},
      {"disc", [](int i, int n, Random&) { return on_circle(i, n, 0); }},
      {"disc, turned", [=](int i, int n, Random&) { return turn * on_circle(i, n, 0); }}};
}

constexpr int large_poses = 16;

/// The mean over random directions, with the positions so far apart.
double query_microseconds(const Shape& hull, const Shape& other, double reach) {
  using namespace detail;
  test::Random random(2);
  std::vector<Pose> poses(large_poses);
  for (Pose& pose : poses) pose = {reach * random.direction(), random.rotation()};
  const auto pass = [&] {
    for (const Pose& pose : poses) static_cast<void>(proximity(other, pose, hull, {}));
  };
  return 1e6 * least_seconds(2, 0, pass) / large_poses;
}

std::array<double, 7> measure(const Cloud& cloud, int count) {
  test::Random random(1);
  Hull points;
  for (int i = 0; i < count; ++i) points.points.push_back(cloud.point(i, count, random));
  Shape hull = Point{};
  const double build = least_seconds(2, 0, [&] { hull = points; });
  const double fixed_build = least_seconds(1, 0, [&] { test::to_fixed(hull); });
  const Shape box = Box{{0.5, 0.4, 0.3}};
  const Shape drum = Cylinder{0.4, 1};
  return {1e3 * build,
          1e3 * fixed_build,
          query_microseconds(hull, box, 3),
          query_microseconds(hull, box, 1),
          query_microseconds(hull, drum, 1),
          query_microseconds(hull, hull, 4),
          query_microseconds(hull, hull, 1.5)};
}

}  // namespace

bool report_large_hulls(const std::string& filter) {
  std::printf(
      "## Hulls of 10,000 / 100,000 points\n\n| points | build, ms | in Q32.32, ms | box apart, us "
      "| box near, us | cylinder near, us | itself apart, us | itself near, us |\n"
      "| --- | --- | --- | --- | --- | --- | --- | --- |\n");
  for (const Cloud& cloud : clouds()) {
    if (std::string(cloud.name).find(filter) == std::string::npos) continue;
    const auto small = measure(cloud, 10'000);
    const auto large = measure(cloud, 100'000);
    std::printf("| %s |", cloud.name);
    for (std::size_t i = 0; i < small.size(); ++i)
      std::printf(" %.1f / %.1f |", small[i], large[i]);
    std::printf("\n");
    std::fflush(stdout);
  }
  std::printf("\n");
  return true;
}

}  // namespace abut::bench
