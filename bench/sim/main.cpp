#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "abut/bounding.hpp"
#include "abut/proximity.hpp"
#include "abut/scenarios.hpp"
#include "common/timing.hpp"
#include "sim/jolt.hpp"

namespace abut::bench {
namespace {

constexpr int steps = 600;
/// The pile has formed by then.
constexpr int falling_steps = 120;
/// Each engine takes this many steps in its turn, so that all meet the same state of the machine.
constexpr int turn = 20;

struct Contender {
  std::string name;
  std::function<void()> step;
  std::function<Vec3(BodyId)> position;
  double falling_seconds = 0;
  double seconds = 0;
  double deepest = 0;
  double last_depth = 0;
};

// By abut's exact query, on the shapes as they were given.
double deepest_overlap(const sim::World& world, const Contender& contender) {
  std::vector<Pose> poses;
  std::vector<Bounds> boxes;
  for (const BodyId id : world.ids()) {
    poses.push_back({contender.position(id), world.pose(id).rotation});
    boxes.push_back(bounds(*world.body(id).shape(), poses.back()));
  }
  double deepest = 0;
  for (const auto& [a, b] : overlapping_pairs(boxes)) {
    const Shape shape_a = *world.body(a).shape();
    const Shape shape_b = *world.body(b).shape();
    if (closer_than(shape_a, poses[a], shape_b, poses[b], -deepest)) {
      deepest = -proximity(shape_a, poses[a], shape_b, poses[b]).distance;
    }
  }
  return deepest;
}

double mean_height(const sim::World& world, const Contender& contender) {
  double sum = 0;
  double count = 0;
  for (const BodyId id : world.ids()) {
    if (world.properties(id).motion == sim::Motion::fixed) continue;
    sum += contender.position(id).y;
    ++count;
  }
  return sum / count;
}

Contender in_jolt(const char* name, const sim::World& world, float convex_radius) {
  const auto jolt = std::make_shared<JoltWorld>(world, convex_radius);
  return {name, [jolt] { jolt->step(); }, [jolt](BodyId id) { return jolt->position(id); }};
}

// Returns abut's time.
double race(const std::string& scenario, std::size_t bodies, bool with_jolt) {
  sim::World world = sim::make_scenario(scenario, {bodies});
  world.set_settings({.sleeping = false});
  std::vector<Contender> contenders = {
      {"abut", [&] { world.step({1}); }, [&](BodyId id) { return world.pose(id).position.vec(); }}};
  if (with_jolt) contenders.push_back(in_jolt("Jolt", world, 0.05F));
  if (with_jolt && scenario != "ball-pit") contenders.push_back(in_jolt("Jolt, sharp", world, 0));
  for (int done = 0; done < steps; done += turn) {
    for (Contender& contender : contenders) {
      const double start = now(Clock::thread);
      for (int i = 0; i < turn; ++i) contender.step();
      contender.seconds += now(Clock::thread) - start;
      if (done < falling_steps) contender.falling_seconds = contender.seconds;
      contender.last_depth = deepest_overlap(world, contender);
      contender.deepest = std::max(contender.deepest, contender.last_depth);
    }
  }
  for (const Contender& each : contenders) {
    std::printf("| %s | %zu | %s | %.2f | %.2f | %.2f | %.3g | %.3g | %.2f |\n", scenario.c_str(),
                bodies, each.name.c_str(), 1e3 * each.seconds / steps,
                1e3 * each.falling_seconds / falling_steps, each.seconds / contenders[0].seconds,
                1e3 * each.deepest, 1e3 * each.last_depth, mean_height(world, each));
  }
  std::fflush(stdout);
  return contenders[0].seconds;
}

}  // namespace
}  // namespace abut::bench

int main(int count, char** words) try {
  // `quick` leaves out the large pits.
  const bool is_quick = count > 1 && std::string(words[1]) == "quick";
  std::puts(
      "| Scenario | Bodies | Engine | ms a step | First 2 s | Time / abut's | Deepest overlap, mm "
      "| At the end, mm | Mean height, m |\n| --- | --- | --- | --- | --- | --- | --- | --- | --- "
      "|");
  std::string scaling;
  for (const std::string scenario : {"ball-pit", "hull-pit"}) {
    const double thousand = abut::bench::race(scenario, 1000, true);
    if (is_quick) continue;
    const double ratio = abut::bench::race(scenario, 10'000, false) / thousand;
    scaling += scenario + ": ten times the bodies take " + std::to_string(ratio).substr(0, 4) +
               " times the time\n";
  }
  std::printf("\n%s", scaling.c_str());
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
