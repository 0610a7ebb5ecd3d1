#include "upright.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "abut/fixed_proximity.hpp"
#include "abut/proximity.hpp"
#include "convex/fixed_pairs.hpp"
#include "convex/timing.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

struct Figure {
  std::string name;
  Shape shape;
  /// Of its top over its position. It is a multiple of 2^-33, so that stacks are exact.
  double top;
};

/// As a game would write them, so that some are odd raw values.
double on_grid(double size) { return std::round(size * 0x1p32) * 0x1p-32; }

std::vector<Figure> upright_figures() {
  const double tall = on_grid(1.8);
  const double thin = on_grid(0.3);
  const std::vector<Vec2> hexagon = {{0.5, 0},  {0.25, 0.43},   {-0.25, 0.43},
                                     {-0.5, 0}, {-0.25, -0.43}, {0.25, -0.43}};
  return {{"capsule", Capsule{thin, 1}, 0.5 + thin},
          {"cylinder", Cylinder{0.4, tall}, tall / 2},
          {"cone", Cone{0.5, tall}, tall / 2},
          {"circle slab", CircleSlab{0.6, thin}, thin},
          {"capsule slab", CapsuleSlab{0.3, 0.8, thin}, thin},
          {"prism", Prism{hexagon, 0.375}, 0.375},
          {"box", Box{{0.5, 0.375, 0.3}}, 0.375}};
}

struct Poses {
  Pose a;
  Pose b;
};
using Draw = std::function<Poses(test::Random&)>;

Rotation any_yaw(test::Random& random) {
  const double angle = random.uniform(0, 3.14);
  return {std::cos(angle), 0, std::sin(angle), 0};
}

enum class Query { contact, gap, doubles };

/// The mean time in nanoseconds, over drawn poses whose distance is between these.
double time_between(const Shape& a, const Shape& b, Query query, double least, double most,
                    const Draw& draw) {
  constexpr std::size_t count = 512;
  test::Random random(3);
  std::vector<Poses> poses;
  std::vector<std::array<fixed::Pose, 2>> raw_poses;
  while (poses.size() < count) {
    const Poses drawn = draw(random);
    const double distance = proximity(a, drawn.a, b, drawn.b).distance;
    if (distance < least || distance > most) continue;
    poses.push_back(drawn);
    raw_poses.push_back({test::to_fixed(drawn.a), test::to_fixed(drawn.b)});
  }
  const fixed::Shape raw_a = test::to_fixed(a);
  const fixed::Shape raw_b = test::to_fixed(b);
  SlicedTimer timer(count);
  for (int round = 0; round < 5; ++round) {
    timer.pass([&](Range range) {
      for (std::size_t i = range.begin; i < range.end; ++i) {
        const auto& [p, q] = raw_poses[i];
        if (query == Query::contact) static_cast<void>(fixed::contact(raw_a, p, raw_b, q));
        if (query == Query::gap) static_cast<void>(fixed::proximity(raw_a, p, raw_b, q));
        if (query == Query::doubles) static_cast<void>(proximity(a, poses[i].a, b, poses[i].b));
      }
    });
  }
  return timer.nanoseconds_each();
}

void compare_upright(const Figure& a, const Figure& b) {
  const auto time = [&](Query query, double least, double most, const Draw& draw) {
    return time_between(a.shape, b.shape, query, least, most, draw);
  };
  const auto posed = [](Rotation (*turn)(test::Random&), double rise) -> Draw {
    return [=](test::Random& random) {
      const Vec3 place = random.point(1.5);
      return Poses{{{place.x, rise * place.y, place.z}, turn(random)}, {{}, turn(random)}};
    };
  };
  const Draw tilted = posed([](test::Random& random) { return Rotation(random.rotation()); }, 1);
  const Draw upright = posed(any_yaw, 1);
  // An apex or a ball's pole rests only in the middle.
  const auto is_pointed = [](const Figure& f) { return f.name == "capsule" || f.name == "cone"; };
  const double spread = a.name == "capsule" && is_pointed(b) ? 0 : 0.6;
  const Draw stacked = [&](test::Random& random) {
    const Vec3 place = random.point(spread);
    return Poses{{{place.x, a.top + b.top, place.z}, any_yaw(random)}, {{}, any_yaw(random)}};
  };
  const double base = time(Query::contact, -9, 0, tilted);
  const auto ratio = [&](const Draw& draw) { return time(Query::contact, -9, 0, draw) / base; };
  std::printf("| %-25s | %5.0f | %4.2f | %4.2f | %4.2f | %4.2f | %4.2f | %4.2f |\n",
              (a.name + "/" + b.name).c_str(), base, ratio(upright), ratio(posed(any_yaw, 0)),
              ratio(posed([](test::Random&) { return Rotation{}; }, 1)), ratio(stacked),
              time(Query::gap, 0, 1, upright) / time(Query::gap, 0, 1, tilted),
              time(Query::doubles, 0, 0, stacked) / time(Query::doubles, -9, 0, tilted));
}

void time_on_level(const Figure& walker) {
  const auto triangle = [](const Vec3& corner) {
    return Triangle{{{{-1.1, 0, -0.7}, {1.2, 0, -0.3}, corner}}};
  };
  const std::vector<Shape> pieces = {triangle({0.1, 0, 1.3}), triangle({0.1, 0.6, 1.3}),
                                     triangle({1.2, 2, -0.3}), Box{{1, 0.5, 0.7}}};
  const Draw near = [](test::Random& random) {
    return Poses{{random.point(2), any_yaw(random)}, {}};
  };
  std::printf("| %-8s |", walker.name.c_str());
  for (const Shape& piece : pieces) {
    std::printf(" %5.0f |", time_between(walker.shape, piece, Query::gap, -0.05, 0.2, near));
  }
  std::printf("\n");
}

}  // namespace

void report_upright() {
  std::printf(
      "\n| pair | tilted, ns | upright | at equal heights | with no yaw | resting | apart | "
      "resting, in doubles |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  const std::vector<Figure> figures = upright_figures();
  for (std::size_t i = 0; i < figures.size(); ++i) {
    for (std::size_t j = i; j < figures.size(); ++j) compare_upright(figures[i], figures[j]);
  }
  std::printf(
      "\n| `fixed::proximity`, ns | floor facet | sloped facet | wall facet | box |\n"
      "| --- | ---: | ---: | ---: | ---: |\n");
  for (const std::size_t i : {0, 1, 6}) time_on_level(figures[i]);
}

}  // namespace abut::bench
