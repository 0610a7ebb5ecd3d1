// 200 characters that walk on a rough terrain: `slide` beside Jolt's `CharacterVirtual`.

#include "fixed/characters.hpp"

#include <cstdio>
#include <functional>

#include "abut/fixed_slide.hpp"
#include "abut/slide.hpp"
#include "common/timing.hpp"
#include "convex/fixed_pairs.hpp"

namespace abut::bench {
namespace {

using namespace detail;

constexpr std::size_t character_count = 200;
constexpr int tick_count = 600;
constexpr int ticks_between_turns = 60;
constexpr double walking_speed = 4;

/// One library's characters. `move` takes a velocity, and says whether it ends on the ground.
struct Crowd {
  std::function<bool(std::size_t, const Vec3&)> move;
  std::function<Vec3(std::size_t)> position;
  std::vector<double> falls = std::vector<double>(character_count);
  double seconds = 0;
  double walked = 0;

  void tick(const Gait& gait, const std::vector<Vec3>& headings) {
    std::vector<Vec3> before(character_count);
    for (std::size_t i = 0; i < character_count; ++i) before[i] = position(i);
    const double start = now(Clock::thread);
    for (std::size_t i = 0; i < character_count; ++i) {
      falls[i] += gait.gravity * gait.time_step;
      if (move(i, walking_speed * headings[i] - Vec3{0, falls[i], 0})) falls[i] = 0;
    }
    seconds += now(Clock::thread) - start;
    for (std::size_t i = 0; i < character_count; ++i)
      walked += dot(position(i) - before[i], headings[i]);
  }
};

Shape shape_of(const Gait& gait) {
  if (gait.is_capsule) return Capsule{gait.radius, gait.height - 2 * gait.radius};
  return Cylinder{gait.radius, gait.height};
}

Crowd in_doubles(const Mesh& level, const Gait& gait, const std::vector<Vec3>& starts) {
  const auto places = std::make_shared<std::vector<Vec3>>(starts);
  const SlideOptions options = {.max_slope = gait.max_slope, .step_height = gait.step_height};
  return {[=, shape = shape_of(gait)](std::size_t i, const Vec3& velocity) {
            const Slide end =
                slide(shape, {(*places)[i]}, gait.time_step * velocity, level, {}, options);
            (*places)[i] = end.position;
            return end.on_ground;
          },
          [=](std::size_t i) { return (*places)[i]; }};
}

Crowd in_q32(const Mesh& level, const Gait& gait, const std::vector<Vec3>& starts) {
  const auto raw = [](const Vec3& v) {
    return fixed::Vec3{Fixed64::from_double(v.x), Fixed64::from_double(v.y),
                       Fixed64::from_double(v.z)};
  };
  const auto places = std::make_shared<std::vector<fixed::Vec3>>(starts.size());
  std::ranges::transform(starts, places->begin(), raw);
  fixed::Scene scene;
  scene.add(fixed::Mesh(level));
  const fixed::SlideOptions options = {.max_slope = Fixed64::from_double(gait.max_slope),
                                       .step_height = Fixed64::from_double(gait.step_height)};
  return {[=, shape = test::to_fixed(shape_of(gait))](std::size_t i, const Vec3& velocity) {
            const fixed::Slide end =
                slide(shape, {(*places)[i]}, raw(gait.time_step * velocity), scene, {}, options);
            (*places)[i] = end.position;
            return end.on_ground;
          },
          [=](std::size_t i) {
            const auto& [x, y, z] = (*places)[i];
            return Vec3{x.to_double(), y.to_double(), z.to_double()};
          }};
}

Crowd in_jolt(const test::Terrain& terrain, const Gait& gait, const std::vector<Vec3>& starts) {
  const auto jolt = std::make_shared<JoltCharacters>(terrain, gait, starts);
  return {[=](std::size_t i, const Vec3& velocity) { return jolt->move(i, velocity); },
          [=](std::size_t i) { return jolt->position(i); }};
}

int compare_crowds(const test::Terrain& terrain, const Mesh& level, const Gait& gait) {
  test::Random random(7);
  std::vector<Vec3> starts(character_count);
  // A random walk from here stays clear of the edge.
  for (Vec3& start : starts) {
    start = {random.uniform(25, 75), 0, random.uniform(25, 75)};
    start.y = terrain.height(start) + 2;
  }
  std::array crowds = {in_q32(level, gait, starts), in_doubles(level, gait, starts),
                       in_jolt(terrain, gait, starts)};
  std::vector<Vec3> headings(character_count);
  for (int tick = 0; tick < tick_count; ++tick) {
    if (tick % ticks_between_turns == 0) {
      for (Vec3& heading : headings) heading = normalized(across(random.direction(), {0, 1, 0}));
    }
    for (Crowd& crowd : crowds) crowd.tick(gait, headings);
  }

  std::printf("| %s |", gait.is_capsule ? "capsules" : "cylinders");
  for (const Crowd& crowd : crowds) std::printf(" %.0f |", 1e6 * crowd.seconds / tick_count);
  std::printf(" %.2f |", crowds[0].seconds / crowds[2].seconds);
  const double asked = character_count * tick_count * walking_speed * gait.time_step;
  std::printf(" %.0f%%, %.0f%% |\n", 100 * crowds[0].walked / asked,
              100 * crowds[2].walked / asked);
  int sunk = 0;
  for (std::size_t i = 0; i < 2 * character_count; ++i) {
    const Vec3 end = crowds[i % 2].position(i / 2);
    sunk += end.y < terrain.height(end) + gait.height / 2 ? 1 : 0;
  }
  return sunk;
}

}  // namespace

int report_characters() {
  const test::Terrain terrain(100);
  const Mesh level(terrain.vertices, terrain.facets);
  std::printf(
      "\n| a tick of 200 | Q32.32, µs | doubles, µs | Jolt, µs | Q32.32 / Jolt | way made: Q32.32, "
      "Jolt |\n");
  std::printf("| --- | ---: | ---: | ---: | ---: | ---: |\n");
  const int sunk = compare_crowds(terrain, level, {});
  return sunk + compare_crowds(terrain, level, {.is_capsule = false});
}

}  // namespace abut::bench
