#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "abut/error.hpp"
#include "clash_documents.hpp"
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
  std::optional<std::string> html;
  std::optional<std::string> bcf;
  std::optional<std::string> baseline;
  RuleWords rules;
  bool exit = false;
  bool json = false;
  bool csv = false;
};

enum class Check : std::uint8_t { overlapping, touching, any, open, clearance, added, worse };

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 7> check_names = {"overlapping", "touching", "any",  "open",
                                                         "clearance",   "new",      "worse"};
constexpr std::array<std::string_view, 3> split_names = {"bodies", "names", "files"};
constexpr std::array<std::string_view, 3> inside_names = {"inferred", "sheet", "solid"};

std::vector<Check> parse_checks(const ClashArguments& options) {
  std::vector<Check> checks;
  if (!options.fail_on) return checks;
  for (const std::string_view word : comma_separated(*options.fail_on)) {
    const auto check = static_cast<Check>(parse_choice(word, "--fail-on", check_names));
    if (check == Check::clearance && options.rules.clearance.empty())
      throw Error("--fail-on clearance needs a --clearance");
    if (check >= Check::added && !options.baseline)
      throw Error(fmt::format("--fail-on {} needs a --baseline", word));
    checks.push_back(check);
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
  if (check == Check::clearance) return clashes.count_too_close();
  if (check >= Check::added && clashes.comparison)
    return clashes.comparison->count(check == Check::added ? Change::added : Change::worse);
  return std::ranges::count_if(clashes.findings, [&](const Finding& finding) {
    if (check == Check::overlapping) return finding.is_clash();
    return check == Check::any || finding.separation.clearance <= finding.error_bound;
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
  for (const std::string& part : clashes.assembly.left_out) report("not checked: " + part);
  return clashes.assembly.left_out.empty() ? status : ExitStatus::no_answer;
}

// A bar for each stage of the work in turn.
class StageBars {
 public:
  [[nodiscard]] Progress progress() {
    return [this](std::string_view noun, std::size_t done, std::size_t total) {
      if (!bar_ || done <= done_ || total != total_) bar_.emplace(std::string(noun), total);
      if (done == 0) bar_->announce();
      bar_->show(done);
      std::tie(done_, total_) = std::pair(done, total);
    };
  }
  void erase() { bar_.reset(); }

 private:
  std::optional<ProgressBar> bar_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

AssemblyOptions reading_options(const ClashArguments& options, Threads threads) {
  AssemblyOptions reading = {.threads = threads, .allows_left_out = true};
  if (options.split)
    reading.split = static_cast<Split>(parse_choice(*options.split, "--split", split_names));
  if (options.inside)
    reading.inside = static_cast<Inside>(parse_choice(*options.inside, "--inside", inside_names));
  if (options.unit) reading.unit = parse_unit(*options.unit);
  return reading;
}

void require_new_outputs(const ClashArguments& options, std::vector<std::string> files) {
  if (options.baseline) files.push_back(*options.baseline);
  if (options.export_path) {
    require_export_path(*options.export_path, files);
    files.push_back(*options.export_path);
  }
  for (const auto& [option, path] :
       {std::pair("--html", options.html), std::pair("--bcf", options.bcf)}) {
    if (!path) continue;
    // `--html *.step` would take the first model for the report's name.
    const std::string ending = "." + std::string(option).substr(2, 3);
    if (!lower_case_extension(*path).starts_with(ending))
      throw InvalidInput(option, fmt::format("'{}' does not end in .{}", *path, option + 2));
    require_other_file(option, *path, files);
  }
}

// A scene file names more files than the user has.
void require_outputs_fit(const ClashArguments& options, const Assembly& assembly) {
  std::vector<std::string> files;
  bool has_ifc = false;
  for (const Member& member : assembly.members) {
    if (files.empty() || files.back() != member.path) files.push_back(member.path);
    has_ifc = has_ifc || !member.element.guid.empty();
  }
  require_new_outputs(options, files);
  if (options.bcf && !has_ifc) throw Error("--bcf needs an IFC model among the files");
}

std::vector<Finding> find_pairs(const ClashReport& question, const AssemblyOptions& reading) {
  const PairRules& rules = question.rules;
  const auto limit_of = [&](BodyId a, BodyId b) -> std::optional<double> {
    if (!rules.considers(a, b)) return std::nullopt;
    return std::max(question.within, rules.clearance(a, b).value_or(0));
  };
  return find_clashes(question.assembly,
                      {std::max(question.within, rules.greatest_clearance()), question.tolerance,
                       limit_of, reading.progress, reading.threads, question.has_exits});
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
  const std::vector<Check> checks = parse_checks(options);
  AssemblyOptions reading = reading_options(options, threads);
  require_new_outputs(options, options.paths);
  std::optional<Baseline> baseline;
  if (options.baseline) baseline.emplace(*options.baseline);

  StageBars bars;
  reading.progress = bars.progress();
  const Assembly assembly = read_assembly(options.paths, reading);
  require_outputs_fit(options, assembly);
  const PairRules rules(options.rules, assembly);
  ClashReport clashes = {options.paths, assembly, rules, within, tolerance, options.exit};
  clashes.findings = find_pairs(clashes, reading);
  if (baseline) clashes.comparison = baseline->compare(assembly, clashes.findings, rules);
  if (options.export_path) export_report(*options.export_path, clashes);
  if (options.html) write_html(*options.html, clashes, threads);
  if (options.bcf) write_bcf(*options.bcf, clashes, reading);
  bars.erase();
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
    "The intrusion is the greatest distance from a common point to either body's surface. A pair\n"
    "grazes if its surfaces come within T, its intrusion is at most T, and it reaches the middle\n"
    "of no wall. The relation stays exact. Overlap with a sheet never grazes. Mated parts of "
    "STEP,\n"
    "IGES and IFC graze without a tolerance.\n\n"
    "A SET is a name, a subassembly, a file, an IFC class, a storey, a GUID or a group. * and ? "
    "stand\n"
    "for any text and any letter, and | joins several. The options with sets may be repeated.\n\n"
    "WHAT is one or more of these, with commas between:\n"
    "  overlapping  a pair overlaps or is nested, and does more than graze\n"
    "  touching     a pair touches, overlaps or is nested\n"
    "  any          a pair is listed\n"
    "  open         a mesh has a hole or a crack, so that its inside is not exact\n"
    "  clearance    a pair is within its --clearance\n"
    "  new, worse   such a pair or a clash is not in the --baseline, or has grown\n\n"
    "Examples:\n"
    "  abut clash arm.step --html report.html\n"
    "  abut clash arm.step --baseline old.json --fail-on new\n"
    "  abut clash frame.ifc services.ifc --between frame services --bcf issues.bcf\n"
    "  abut clash examples/gearbox.json --within 10\n"
    "  abut clash assembly.stl --tolerance 1e-4 --fail-on overlapping\n"
    "  abut clash parts/*.stl --within 0.5 --csv > clashes.csv\n"
    "  abut clash assembly.3mf --export clashes.glb";

void add_rule(CLI::App& app, const std::string& name, int count, std::vector<std::string>& words,
              const std::string& help) {
  app.add_option(name, words, help)
      ->type_size(count)
      ->allow_extra_args(false)
      ->type_name(count == 2 ? "SET SET" : "SET SET D");
}

}  // namespace

Run declare_clash(CLI::App& app) {
  const auto options = std::make_shared<ClashArguments>();
  app.footer(std::string(details));
  app.add_option("FILE", options->paths, "STEP, IGES, IFC or mesh files, or one scene in JSON")
      ->required();
  app.add_option("--within", options->within,
                 "Also list the pairs that are at most D apart (default: 0)")
      ->type_name("D");
  app.add_option("--tolerance", options->tolerance,
                 "Set apart the listed pairs that only graze, as defined below")
      ->type_name("T");
  add_rule(app, "--between", 2, options->rules.between, "Check only the pairs with a body in each");
  add_rule(app, "--ignore", 2, options->rules.ignore, "Leave out the pairs with a body in each");
  add_rule(app, "--clearance", 3, options->rules.clearance,
           "List such pairs if they are at most D apart");
  app.add_option("--baseline", options->baseline,
                 "Say what is new, worse or gone since this report of --json")
      ->type_name("OLD.json");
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
  app.add_option("--html", options->html, "Write a report with pictures, to send on")
      ->type_name("OUT.html");
  app.add_option("--bcf", options->bcf, "Write a topic for each clash of IFC models")
      ->type_name("OUT.bcf");
  app.add_flag("--exit", options->exit, "Add the shortest move of a that would mend each clash");
  app.add_flag("--json", options->json, "Print one JSON object");
  app.add_flag("--csv", options->csv, "Print one row for each pair");
  return [options](Threads threads) { return run_clash(*options, threads); };
}

}  // namespace abut::cli
