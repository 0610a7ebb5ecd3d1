#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>

#include "abut/urdf.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "output.hpp"
#include "values.hpp"

namespace abut::cli {
namespace {

using robot::Robot;

// A table's printed digits may put a value this far past a limit that it lies on.
constexpr double limit_rounding = 1e-6;

struct RobotArguments {
  std::string urdf;
  std::optional<std::string> srdf;
  std::optional<std::string> package_dirs;
  std::optional<std::string> scene;
  std::optional<std::string> path;
  std::optional<std::string> clearance;
  bool json = false;
};

// The same facts, for a person or as JSON.
class RobotReport {
 public:
  RobotReport(const Robot& robot, const robot::Obstacles& obstacles, bool is_json)
      : robot_(robot), obstacles_(obstacles), is_json_(is_json) {}

  void add_robot(bool describes_only) {
    const robot::Description& description = robot_.description();
    const std::vector<std::string> joints(robot_.joint_names().begin(), robot_.joint_names().end());
    const std::size_t pairs = robot_.checked_pairs().size();
    line("robot", fmt::format("{}: {}, {} of them checked", description.name,
                              counted(description.links.size(), "link"), counted(pairs, "pair")));
    line("joints", fmt::format("{}", fmt::join(joints, ", ")));
    for (const auto& [a, b] : description.always_touching) {
      line("left out", fmt::format("{} and {}, which mostly touch", a, b));
    }
    const std::vector<robot::LinkPair> at_rest = robot_.colliding_pairs(robot_.rest());
    for (const auto& [a, b] : describes_only ? at_rest : std::vector<robot::LinkPair>()) {
      line("at rest",
           fmt::format("{} and {} collide: if they are meant to, disable them in an SRDF", a, b));
    }
    json_ = {{"name", description.name},
             {"joints", joints},
             {"checked_pairs", pairs},
             {"always_touching", description.always_touching},
             {"colliding_at_rest", at_rest}};
  }

  // Whether all the waypoints are within the limits.
  bool add_limits(std::span<const double> waypoints) {
    const std::size_t width = robot_.joint_names().size();
    Json beyond = Json::array();
    for (std::size_t joint = 0; joint < width; ++joint) {
      const double lower = robot_.lower()[joint];
      const double upper = robot_.upper()[joint];
      for (std::size_t row = 0; row < waypoints.size() / width; ++row) {
        const double value = waypoints[row * width + joint];
        if (value >= lower - limit_rounding && value <= upper + limit_rounding) continue;
        const std::string& name = robot_.joint_names()[joint];
        beyond.push_back({{"joint", name}, {"waypoint", row}, {"value", value}});
        line("limits", fmt::format("{} is {} at waypoint {}, outside {} to {}", name,
                                   rounded(value), row, rounded(lower), rounded(upper)));
        break;
      }
    }
    json_["beyond_limits"] = beyond;
    return beyond.empty();
  }

  void add_check(const robot::PathCheck& found) {
    constexpr std::array<std::string_view, 4> names = {"clear", "contact", "contact_at_start",
                                                       "undecided"};
    const std::string_view outcome = names.at(static_cast<std::size_t>(found.outcome));
    json_["outcome"] = outcome;
    line("outcome", outcome);
    if (!found.pair) return;
    json_.update(
        {{"segment", found.segment}, {"time", found.time}, {"pair", json_of(*found.pair)}});
    // Every digit, since a time that is rounded up would be late.
    line("when", fmt::format("at {} of the move from waypoint {}", found.time, found.segment));
    line("pair", text_of(*found.pair));
  }

  void add_nearest(const std::vector<robot::Pair>& pairs) {
    if (pairs.empty()) return;
    const robot::Pair& nearest = *std::ranges::min_element(
        pairs, {}, [](const robot::Pair& pair) { return pair.proximity.distance; });
    json_["nearest"] = json_of(nearest);
    json_["nearest"]["waypoint"] = nearest.configuration;
    line("nearest", fmt::format("{}, at waypoint {}", text_of(nearest), nearest.configuration));
  }

  void finish() const {
    if (is_json_) return print_line(json_);
    for (const auto& [label, text] : lines_) print_field(label, text);
  }

 private:
  void line(std::string_view label, std::string_view text) {
    lines_.emplace_back(label, printable(text));
  }
  [[nodiscard]] const std::string& name_of(std::size_t number) const {
    const std::vector<robot::Link>& links = robot_.description().links;
    return number < links.size() ? links[number].name : obstacles_.names()[number - links.size()];
  }
  [[nodiscard]] std::string text_of(const robot::Pair& pair) const {
    return fmt::format("{} and {}, distance {} near {}", name_of(pair.a), name_of(pair.b),
                       rounded(pair.proximity.distance), rounded(pair.proximity.midpoint));
  }
  [[nodiscard]] Json json_of(const robot::Pair& pair) const {
    return {{"a", name_of(pair.a)},
            {"b", name_of(pair.b)},
            {"distance", pair.proximity.distance},
            {"point_a", pair.proximity.point_a},
            {"point_b", pair.proximity.point_b}};
  }

  const Robot& robot_;
  robot::Obstacles obstacles_;
  bool is_json_;
  Json json_;
  std::vector<std::pair<std::string, std::string>> lines_;
};

Scene scene_in_metres(const std::string& path, Threads threads) {
  const SceneFile file = read_scene(path, threads);
  if (file.metres_per_unit.value_or(1) != 1) {
    throw Error(
        fmt::format("{}: its unit is {} m, and a URDF is in metres", path, *file.metres_per_unit));
  }
  return file.scene;
}

ExitStatus run_robot(const RobotArguments& options, Threads threads) {
  if (!options.path && (options.scene || options.clearance))
    throw Error("--scene and --clearance need --path, which may have a single row");
  robot::PathOptions limits;
  if (options.clearance) limits.clearance = parse_length(*options.clearance, "--clearance");
  robot::UrdfOptions files = {options.srdf};
  if (options.package_dirs) {
    for (const std::string_view folder : comma_separated(*options.package_dirs))
      files.package_dirs.emplace_back(folder);
  }
  const Robot robot = robot::read_urdf(options.urdf, files);
  const robot::Obstacles obstacles =
      options.scene ? scene_in_metres(*options.scene, threads) : Scene();
  RobotReport report(robot, obstacles, options.json);
  report.add_robot(!options.path);
  bool passes = true;
  if (options.path) {
    const std::vector<double> waypoints = robot::read_waypoints(input_path(*options.path), robot);
    const robot::PathCheck found = robot.check_path(waypoints, obstacles, limits, threads);
    passes = report.add_limits(waypoints) && !found.pair;
    report.add_check(found);
    if (!found.pair) report.add_nearest(robot.nearest_pairs(waypoints, obstacles, threads).pairs);
  }
  report.finish();
  return passes ? ExitStatus::answered : ExitStatus::check_failed;
}

}  // namespace

Run declare_robot(CLI::App& app) {
  const auto options = std::make_shared<RobotArguments>();
  app.footer(
      "Examples:\n"
      "  abut robot examples/robot/arm.urdf\n"
      "  abut robot arm.urdf --scene cell.json --path path.csv --clearance 0.01\n\n"
      "Exit status: 0 if the path is proven clear and within the limits, and otherwise 1.");
  app.add_option("URDF", options->urdf, "The robot")->required();
  app.add_option(
         "--srdf", options->srdf,
         "Its disabled pairs (default: adjacent links, and those that touch at rest and mostly)")
      ->type_name("FILE");
  app.add_option("--package-dirs", options->package_dirs,
                 "Where package:// paths lead, if not above the URDF")
      ->type_name("A,B");
  app.add_option("--scene", options->scene, "The obstacles: a scene in JSON, in metres")
      ->type_name("FILE");
  app.add_option("--path", options->path,
                 "A table with a column for each joint, and a row for each waypoint")
      ->type_name("FILE");
  app.add_option("--clearance", options->clearance, "Every pair must stay more than D apart")
      ->type_name("D");
  app.add_flag("--json", options->json, "Print one JSON object");
  return [options](Threads threads) { return run_robot(*options, threads); };
}

}  // namespace abut::cli
