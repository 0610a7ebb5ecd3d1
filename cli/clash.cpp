#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "abut/error.hpp"
#include "abut/parallel.hpp"
#include "clash_output.hpp"
#include "commands.hpp"
#include "export.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

struct ClashArguments {
  std::vector<std::string> paths;
  std::optional<std::string> within;
  std::optional<std::string> tolerance;
  std::optional<std::string> fail_on;
  std::optional<std::string> split;
  std::optional<std::string> inside;
  std::optional<std::string> unit;
  std::optional<std::string> export_path;
  bool json = false;
  bool csv = false;
};

enum class Check : std::uint8_t { overlapping, touching, any, open };

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 4> check_names = {"overlapping", "touching", "any", "open"};
constexpr std::array<std::string_view, 3> split_names = {"bodies", "names", "files"};
constexpr std::array<std::string_view, 3> inside_names = {"inferred", "sheet", "solid"};

std::vector<Check> parse_checks(std::string_view text) {
  std::vector<Check> checks;
  for (const std::string_view word : comma_separated(text)) {
    checks.push_back(static_cast<Check>(parse_choice(word, "--fail-on", check_names)));
  }
  return checks;
}

double parse_unit(std::string_view text) {
  std::array<std::string_view, length_units.size()> names;
  std::ranges::transform(length_units, names.begin(), &LengthUnit::name);
  return length_units.at(parse_choice(text == "um" ? "µm" : text, "--unit", names)).metres;
}

std::size_t failures(Check check, const ClashReport& clashes) {
  if (check == Check::open) return clashes.open_bodies().size();
  return std::ranges::count_if(clashes.findings, [&](const Finding& finding) {
    if (check == Check::overlapping) return finding.severity() <= Severity::overlapping;
    return check == Check::any || finding.separation.relation != BodyRelation::separated;
  });
}

ExitStatus status_of(std::span<const Check> checks, const ClashReport& clashes) {
  flush_output();
  ExitStatus status = ExitStatus::answered;
  for (const Check check : checks) {
    const std::size_t count = failures(check, clashes);
    if (count == 0) continue;
    report(fmt::format("--fail-on {}: found {}", check_names.at(static_cast<std::size_t>(check)),
                       counted(count, check == Check::open ? "open surface" : "pair")));
    status = ExitStatus::check_failed;
  }
  return status;
}

// The separation is known, so only bodies whose insides meet need a second look.
bool grazes(const Scene& scene, const ScenePair& pair, double tolerance) {
  const BodyRelation relation = pair.separation.relation;
  if (pair.separation.distance > tolerance) return false;
  return relation == BodyRelation::separated || relation == BodyRelation::touching ||
         only_grazes(scene.body(pair.a), scene.pose(pair.a), scene.body(pair.b), scene.pose(pair.b),
                     tolerance);
}

std::vector<Finding> find_pairs(const Scene& scene, double within, std::optional<double> tolerance,
                                Threads threads) {
  constexpr std::size_t pairs_per_slice = 512;
  std::vector<Finding> findings;
  for (const ScenePair& pair : scene.pairs_within(within, threads)) findings.push_back({pair});
  ProgressBar bar("pairs", findings.size());
  for (std::size_t done = 0; tolerance && done < findings.size(); done += pairs_per_slice) {
    bar.show(done);
    for_each_index(std::min(pairs_per_slice, findings.size() - done), threads, [&](std::size_t i) {
      Finding& pair = findings[done + i];
      pair.grazes = grazes(scene, pair, *tolerance);
    });
  }
  return findings;
}

void export_report(const std::string& path, const ClashReport& clashes) {
  const Assembly& assembly = clashes.assembly;
  std::vector<Exhibit> exhibits;
  for (const BodyId id : assembly.scene.ids()) {
    const std::string label = assembly.label(id);
    exhibits.push_back({label.empty() ? fmt::format("body {}", id) : label, assembly.scene.body(id),
                        assembly.scene.pose(id)});
  }
  export_glb(path, exhibits, clashes.findings, assembly.metres_per_unit);
}

ExitStatus run_clash(const ClashArguments& options, Threads threads) {
  if (options.json && options.csv) throw Error("give either --json or --csv, not both");
  const double within = parse_length(options.within.value_or("0"), "--within");
  std::optional<double> tolerance;
  if (options.tolerance) tolerance = parse_length(*options.tolerance, "--tolerance");
  const std::vector<Check> checks =
      options.fail_on ? parse_checks(*options.fail_on) : std::vector<Check>();
  AssemblyOptions reading = {.threads = threads};
  if (options.split)
    reading.split = static_cast<Split>(parse_choice(*options.split, "--split", split_names));
  if (options.inside)
    reading.inside = static_cast<Inside>(parse_choice(*options.inside, "--inside", inside_names));
  if (options.unit) reading.unit = parse_unit(*options.unit);
  if (options.export_path) require_export_path(*options.export_path, options.paths);

  const Assembly assembly = read_assembly(options.paths, reading);
  if (options.export_path) {
    std::vector<std::string> meshes;
    for (const Member& member : assembly.members) {
      if (meshes.empty() || meshes.back() != member.path) meshes.push_back(member.path);
    }
    require_export_path(*options.export_path, meshes);
  }
  const ClashReport clashes = {assembly, within, tolerance,
                               find_pairs(assembly.scene, within, tolerance, threads)};
  if (options.export_path) export_report(*options.export_path, clashes);
  if (options.json) {
    clashes.print_json();
  } else if (options.csv) {
    clashes.print_csv();
  } else {
    clashes.print_text();
  }
  return status_of(checks, clashes);
}

constexpr std::string_view details =
    "A pair grazes if its surfaces come within T, and no point of either body lies deeper than T\n"
    "inside the other. Depth is the distance to the nearest facet; beside an edge or a corner it\n"
    "may be taken as little as 0.57 of that. The relation stays exact. Overlap with a sheet, "
    "which\n"
    "has no inside, never grazes.\n\n"
    "WHAT is one or more of these, with commas between:\n"
    "  overlapping  a pair overlaps or is nested, and does more than graze\n"
    "  touching     a pair touches, overlaps or is nested\n"
    "  any          a pair is listed\n"
    "  open         a mesh has a hole or a crack, so that its inside is not exact\n\n"
    "Examples:\n"
    "  abut clash examples/gearbox.json --within 10\n"
    "  abut clash assembly.stl --tolerance 1e-4 --fail-on overlapping\n"
    "  abut clash parts/*.stl --within 0.5 --csv > clashes.csv\n"
    "  abut clash assembly.3mf --export clashes.glb";

}  // namespace

Run declare_clash(CLI::App& app) {
  const auto options = std::make_shared<ClashArguments>();
  app.footer(std::string(details));
  app.add_option("FILE", options->paths,
                 "Mesh files of one or more bodies each, or one scene in JSON")
      ->required();
  app.add_option("--within", options->within,
                 "Also list the pairs that are at most D apart (default: 0)")
      ->type_name("D");
  app.add_option("--tolerance", options->tolerance,
                 "Set apart the listed pairs that only graze, as defined below")
      ->type_name("T");
  app.add_option("--fail-on", options->fail_on, "Exit with 1 if this is found")->type_name("WHAT");
  app.add_option("--split", options->split,
                 "bodies (joined facets; the default), names (named parts) or files")
      ->type_name("BY");
  app.add_option("--inside", options->inside,
                 "Take every mesh as a sheet or as a solid, whatever its holes")
      ->type_name("KIND");
  app.add_option("--unit", options->unit,
                 "Convert files that state a unit to um, mm, cm, m, in or ft")
      ->type_name("UNIT");
  app.add_option("--export", options->export_path, export_help)->type_name("OUT.glb");
  app.add_flag("--json", options->json, "Print one JSON object");
  app.add_flag("--csv", options->csv, "Print one row for each pair");
  return [options](Threads threads) { return run_clash(*options, threads); };
}

}  // namespace abut::cli
