#include <cstdio>
#include <cstdlib>
#include <string>

#include "abut/scenarios.hpp"
#include "sim/watch.hpp"

using namespace abut;

// Runs each simulation scenario with sleeping on and off, and tests every pair after every step.
int main(int argc, char** argv) try {
  if (argc < 3) {
    std::puts("usage: sim_long_run STEPS SEEDS [SCENARIO [BODIES]]");
    return 2;
  }
  bool passed = true;
  std::puts("scenario         seed  sleeping  overlaps  energy rise  asleep at");
  for (const sim::Scenario& scenario : sim::scenarios()) {
    if (scenario.group != sim::ScenarioGroup::simulation) continue;
    if (argc > 3 && scenario.name != argv[3]) continue;
    for (int seed = 0; seed < std::stoi(argv[2]); ++seed) {
      sim::ScenarioOptions options = {.seed = static_cast<std::uint64_t>(seed)};
      if (argc > 4) options.bodies = std::stoul(argv[4]);
      for (const bool sleeping : {true, false}) {
        sim::World world = sim::make_scenario(scenario.name, options);
        sim::Settings settings = world.settings();
        settings.sleeping = sleeping;
        world.set_settings(settings);
        const test::Watch seen = test::watch(world, std::stoi(argv[1]));
        std::printf("%-16s %4d  %8s  %8zu  %11.3f  %9d\n", std::string(scenario.name).c_str(), seed,
                    sleeping ? "on" : "off", seen.overlaps, seen.energy_rise, seen.asleep_at);
        passed = passed && seen.overlaps == 0 && seen.energy_rise <= 1;
      }
    }
  }
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
