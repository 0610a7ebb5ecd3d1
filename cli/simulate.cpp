#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <limits>
#include <memory>
#include <system_error>

#include "abut/scenarios.hpp"
#include "abut/world_file.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "simulate_output.hpp"
#include "trajectory.hpp"
#include "values.hpp"

namespace abut::cli {
namespace {

constexpr std::uint64_t most_simulated_steps = 1'000'000'000'000;
constexpr std::uint64_t default_simulated_steps = 600;

struct SimulateArguments {
  std::optional<std::string> source;
  std::optional<std::string> resume;
  std::optional<std::string> steps;
  std::optional<std::string> bodies;
  std::optional<std::string> seed;
  std::optional<std::string> time_step;
  std::optional<std::string> trajectory;
  std::optional<std::string> every;
  std::optional<std::string> save;
  std::optional<std::string> save_every;
  bool no_sleep = false;
  bool events = false;
  bool list = false;
  bool json = false;
};

volatile std::sig_atomic_t is_interrupted = 0;

// The first signal ends the run after its step, and a second one ends the program.
void stop_at_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    const auto previous = std::signal(number, [](int caught) {
      is_interrupted = 1;
      std::signal(caught, SIG_DFL);
    });
    if (previous == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

std::uint64_t parse_interval(const std::optional<std::string>& text, const char* option,
                             bool has_file, const char* file_option) {
  if (!text) return 0;
  if (!has_file) throw InvalidInput(option, fmt::format("needs {}", file_option));
  const std::uint64_t interval = parse_count(*text, option, most_simulated_steps);
  if (interval == 0) throw InvalidInput(option, "must be 1 or more");
  return interval;
}

// Adds the files that a scene names to `inputs`.
sim::World starting_world(const SimulateArguments& options, Threads threads,
                          std::vector<std::string>& inputs) {
  if (!options.source && !options.resume) {
    throw Error("name a scenario or a scene file. --list shows the scenarios");
  }
  const std::vector<sim::Scenario> all = sim::scenarios();
  const std::string source = options.resume ? *options.resume : *options.source;
  const auto scenario = std::ranges::find(all, source, &sim::Scenario::name);
  std::error_code error;
  const bool is_file =
      options.resume ||
      (scenario == all.end() && (source.find_first_of("./") != std::string::npos || source == "-" ||
                                 std::filesystem::exists(source, error)));
  if (is_file) {
    // With a scenario's name beside --resume, they only repeat how the run began.
    if ((options.bodies || options.seed) && !(options.resume && options.source)) {
      throw InvalidInput(options.bodies ? "--bodies" : "--seed", "is for scenarios, not files");
    }
    const sim::WorldFile file = sim::read_world_file(input_path(source), threads);
    for (const std::filesystem::path& mesh : file.scene_file.mesh_paths) {
      if (!mesh.empty()) inputs.push_back(mesh);
    }
    return sim::make_world(file);
  }
  sim::ScenarioOptions choices;
  if (options.bodies) {
    choices.bodies = parse_count(*options.bodies, "--bodies", sim::max_scenario_bodies);
    if (scenario != all.end() && scenario->bodies == 0) {
      throw InvalidInput("--bodies", source + " has a fixed number of bodies");
    }
  }
  if (options.seed) {
    choices.seed = parse_count(*options.seed, "--seed", std::numeric_limits<std::uint64_t>::max());
  }
  return sim::make_scenario(source, choices);
}

void apply_settings(sim::World& world, const SimulateArguments& options) {
  sim::Settings settings = world.settings();
  if (options.time_step) settings.time_step = parse_length(*options.time_step, "--time-step");
  if (options.no_sleep) settings.sleeping = false;
  // Setting them wakes every body, which a resumed run must not do for nothing.
  if (settings != world.settings()) world.set_settings(settings);
}

// Before the run, so that none is spent in vain.
void check_outputs(const SimulateArguments& options, std::vector<std::string> spared) {
  std::error_code error;
  if (options.source && std::filesystem::exists(input_path(*options.source), error)) {
    spared.push_back(*options.source);
  }
  if (options.save) {
    require_other_file("--save", *options.save, spared);
    const WholeFile can_be_written(*options.save);
    spared.push_back(*options.save);
  }
  if (options.resume) spared.push_back(*options.resume);
  if (options.trajectory) require_other_file("--trajectory", *options.trajectory, spared);
}

ExitStatus run_simulate(const SimulateArguments& options, Threads threads) {
  if (options.list) {
    print_scenarios(options.json);
    return ExitStatus::answered;
  }
  const std::uint64_t steps = options.steps
                                  ? parse_count(*options.steps, "--steps", most_simulated_steps)
                                  : default_simulated_steps;
  const std::uint64_t every =
      parse_interval(options.every, "--every", options.trajectory.has_value(), "--trajectory");
  const std::uint64_t save_every =
      parse_interval(options.save_every, "--save-every", options.save.has_value(), "--save");
  std::vector<std::string> inputs;
  sim::World world = starting_world(options, threads, inputs);
  check_outputs(options, inputs);
  apply_settings(world, options);
  if (options.save || options.trajectory) stop_at_signals();
  std::optional<Trajectory> trajectory;
  if (options.trajectory) trajectory.emplace(*options.trajectory, world);
  // The rows come first, so that a state is never ahead of them.
  const auto write_files = [&] {
    if (trajectory) trajectory->commit();
    if (options.save) sim::write_world(*options.save, world);
  };

  ProgressBar progress("steps", steps);
  std::uint64_t done = 0;
  while (done < steps && is_interrupted == 0) {
    world.step(threads);
    ++done;
    if (options.events) {
      progress.erase();
      print_events(world, options.json);
    }
    if (trajectory && (every == 0 || world.step_count() % every == 0)) trajectory->add(world);
    if (save_every > 0 && done % save_every == 0) write_files();
    progress.show(done);
  }
  progress.erase();
  write_files();
  if (done < steps) {
    throw Error(fmt::format("interrupted after {} of {} steps; the files are written up to there",
                            done, steps));
  }
  print_world(world, options.json);
  return ExitStatus::answered;
}

}  // namespace

Run declare_simulate(CLI::App& app) {
  const auto options = std::make_shared<SimulateArguments>();
  app.footer(
      "Examples:\n"
      "  abut simulate --list\n"
      "  abut simulate ball-pit --steps 600 --bodies 1000 --json\n"
      "  abut simulate examples/cradle.json --steps 120 --trajectory cradle.csv\n"
      "  abut simulate hull-pit --steps 100 --save pit.abutsim\n"
      "  abut simulate --resume pit.abutsim --steps 100");
  app.add_option("SCENARIO", options->source, "A scenario's name, a scene file or a saved state");
  app.add_option("--steps", options->steps, "Take this many steps (default: 600)")->type_name("N");
  app.add_flag("--list", options->list, "List the scenarios");
  app.add_option("--bodies", options->bodies, "How many bodies the scenario has")->type_name("N");
  app.add_option("--seed", options->seed, "Vary the scenario (default: 0)")->type_name("N");
  app.add_option("--time-step", options->time_step, "In seconds (default: the scene's, or 1/60)")
      ->type_name("T");
  app.add_flag("--no-sleep", options->no_sleep, "Keep simulating bodies that have come to rest");
  app.add_option("--trajectory,--csv", options->trajectory,
                 "Write each step's positions and velocities as CSV")
      ->type_name("FILE");
  app.add_option("--every", options->every, "Put only every Nth step in the trajectory")
      ->type_name("N");
  app.add_option("--save", options->save, "Save the whole state at the end, or when interrupted")
      ->type_name("FILE");
  app.add_option("--save-every", options->save_every, "Also save it every N steps")->type_name("N");
  app.add_option("--resume", options->resume, "Go on from a saved state, in place of SCENARIO")
      ->type_name("FILE");
  app.add_flag("--events", options->events,
               "Print impacts, contacts and sensors' events as they occur");
  app.add_flag("--json", options->json, "Print the last state as one JSON object");
  return [options](Threads threads) { return run_simulate(*options, threads); };
}

}  // namespace abut::cli
