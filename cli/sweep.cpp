#include <fmt/format.h>

#include <array>
#include <memory>

#include "abut/error.hpp"
#include "abut/sweep.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "model.hpp"
#include "output.hpp"
#include "values.hpp"

namespace abut::cli {
namespace {

constexpr std::uint64_t most_steps = 1'000'000'000'000;

struct SweepArguments {
  std::string path_a;
  std::string path_b;
  std::string from;
  std::string to;
  std::optional<std::string> pose_a;
  ScaleOption scale_a = {"--scale-a"};
  ScaleOption scale_b = {"--scale-b"};
  std::optional<std::string> tolerance;
  std::optional<std::string> max_steps;
  std::optional<std::string> deflection;
  bool json = false;
};

struct Wording {
  std::string_view name;
  std::string_view meaning;
};

Wording wording_of(SweepOutcome outcome) {
  constexpr std::array<Wording, 4> wordings = {
      {{"clear", "they never touch"},
       {"contact", "they first meet at this time"},
       {"contact_at_start", "they touch or overlap before B moves"},
       {"undecided", "they do not touch before this time; try a larger --max-steps"}}};
  return wordings.at(static_cast<std::size_t>(outcome));
}

Body body_of(const Model& model) {
  if (const Mesh* mesh = std::get_if<Mesh>(&model.body)) return Body(*mesh);
  throw Error(fmt::format("{} is a curve, and only meshes can be swept", model.path));
}

void print_json(const FirstContact& found, double error_bound) {
  Json json = {{"outcome", wording_of(found.outcome).name}};
  if (found.outcome != SweepOutcome::clear) {
    json.update({{"time", found.time},
                 {"facet_a", found.facet_a},
                 {"facet_b", found.facet_b},
                 {"point_a", found.point_a},
                 {"point_b", found.point_b},
                 {"normal", found.normal}});
  }
  json.update({{"tolerance", found.tolerance}, {"steps", found.steps}});
  if (error_bound > 0) json["error_bound"] = error_bound;
  print_line(json);
}

void print_text(const FirstContact& found, const Model& a, const Model& b) {
  const auto [name, meaning] = wording_of(found.outcome);
  print_field("outcome", fmt::format("{}: {}", name, meaning));
  print_error_bound(a.error_bound + b.error_bound);
  if (found.outcome == SweepOutcome::clear) return;
  const auto place = [](const Vec3& point, std::size_t facet, const Model& model) {
    return fmt::format("{} on facet {} of {}", rounded(point), facet, model.path);
  };
  // Every digit, since a time that is rounded up would be late.
  print_field("time", fmt::format("{}", found.time));
  print_field("point A", place(found.point_a, found.facet_a, a));
  print_field("point B", place(found.point_b, found.facet_b, b));
  print_field("normal", rounded(found.normal));
}

ExitStatus run_sweep(const SweepArguments& options, Threads threads) {
  const Pose pose_a = options.pose_a ? parse_pose(*options.pose_a, "--pose-a") : Pose();
  const Motion motion = {parse_pose(options.from, "--from"), parse_pose(options.to, "--to")};
  SweepOptions limits;
  if (options.tolerance) limits.tolerance = parse_length(*options.tolerance, "--tolerance");
  if (options.max_steps) {
    limits.max_steps = parse_count(*options.max_steps, "--max-steps", most_steps);
  }
  const Model a = load_model(options.path_a, options.scale_a, threads, options.deflection);
  const Model b = load_model(options.path_b, options.scale_b, threads, options.deflection);
  require_same_unit(a, b);
  const Body body_a = body_of(a);
  const FirstContact found = first_contact(body_a, {pose_a, pose_a}, body_of(b), motion, limits);
  options.json ? print_json(found, a.error_bound + b.error_bound) : print_text(found, a, b);
  return ExitStatus::answered;
}

}  // namespace

Run declare_sweep(CLI::App& app) {
  const auto options = std::make_shared<SweepArguments>();
  app.footer(
      "Examples:\n"
      "  abut sweep examples/bracket.stl examples/gear.stl --from 0,0,0 --to 0,0,-20\n"
      "  abut sweep frame.stl door.stl --from 0,0,0 --to 0,0,0,1,0,0,1 --json");
  app.add_option("A", options->path_a, "The mesh that stays")->required();
  app.add_option("B", options->path_b, "The mesh that moves, at constant linear and angular speed")
      ->required();
  app.add_option("--from", options->from, "B at time 0: x,y,z or x,y,z,qw,qx,qy,qz")
      ->type_name("POSE")
      ->required();
  app.add_option("--to", options->to, "B at time 1. It turns the shorter way")
      ->type_name("POSE")
      ->required();
  app.add_option("--pose-a", options->pose_a, "Place A")->type_name("POSE");
  options->scale_a.declare(app, "A");
  options->scale_b.declare(app, "B");
  declare_deflection(app, options->deflection);
  app.add_option("--tolerance", options->tolerance,
                 "A wider gap is never a contact (default: 1e-9 of the size)")
      ->type_name("T");
  app.add_option("--max-steps", options->max_steps, "Answer \"undecided\" after this much work")
      ->type_name("N");
  app.add_flag("--json", options->json, "Print one JSON object");
  return [options](Threads threads) { return run_sweep(*options, threads); };
}

}  // namespace abut::cli
