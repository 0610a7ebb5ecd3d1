#include "sweep.hpp"

#include <fmt/format.h>

#include <array>
#include <memory>

#include "abut/error.hpp"
#include "abut/sweep.hpp"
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

void print_json(const FirstContact& found) {
  JsonObject json;
  json.add("outcome", wording_of(found.outcome).name);
  if (found.outcome != SweepOutcome::clear) {
    json.add("time", found.time)
        .add("facet_a", found.facet_a)
        .add("facet_b", found.facet_b)
        .add("point_a", found.point_a)
        .add("point_b", found.point_b)
        .add("normal", found.normal);
  }
  print(json.add("tolerance", found.tolerance).add("steps", found.steps).line());
}

void print_text(const FirstContact& found, const Model& a, const Model& b) {
  const auto [name, meaning] = wording_of(found.outcome);
  print_field("outcome", fmt::format("{}: {}", name, meaning));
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
  const Model a = load_model(options.path_a, options.scale_a, threads);
  const Model b = load_model(options.path_b, options.scale_b, threads);
  require_same_unit(a, b);
  const Body body_a = body_of(a);
  const FirstContact found = first_contact(body_a, {pose_a, pose_a}, body_of(b), motion, limits);
  options.json ? print_json(found) : print_text(found, a, b);
  return ExitStatus::answered;
}

}  // namespace

Command sweep_command() {
  const auto options = std::make_shared<SweepArguments>();
  return {
      .name = "sweep",
      .summary = "Find when a moving mesh first touches another",
      .examples =
          "Examples:\n"
          "  abut sweep examples/bracket.stl examples/gear.stl --from 0,0,0 --to 0,0,-20\n"
          "  abut sweep frame.stl door.stl --from 0,0,0 --to 0,0,0,1,0,0,1 --json",
      .arguments =
          {{"A", "", "The mesh that stays", &options->path_a},
           {"B", "", "The mesh that moves, at constant linear and angular speed", &options->path_b},
           {"--from", "POSE", "B at time 0: x,y,z or x,y,z,qw,qx,qy,qz", &options->from},
           {"--to", "POSE", "B at time 1. It turns the shorter way", &options->to},
           {"--pose-a", "POSE", "Place A", &options->pose_a},
           options->scale_a.argument("A"),
           options->scale_b.argument("B"),
           {"--tolerance", "T", "A wider gap is never a contact (default: 1e-9 of the size)",
            &options->tolerance},
           {"--max-steps", "N", "Answer \"undecided\" after this much work", &options->max_steps},
           {"--json", "", "Print one JSON object", &options->json}},
      .run = [options](Threads threads) { return run_sweep(*options, threads); }};
}

}  // namespace abut::cli
