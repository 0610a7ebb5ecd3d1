#include "baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "abut/io.hpp"
#include "abut/whole_file.hpp"
#include "json.hpp"
#include "output.hpp"

namespace abut::cli {

namespace {

// Fusion writes a component's version into its name: "gripper v9:1".
std::string without_versions(std::string name) {
  for (std::size_t at = name.find(" v"); at != std::string::npos; at = name.find(" v", at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 2);
    if (end != std::string::npos && end > at + 2 && name[end] == ':') name.erase(at, end - at);
  }
  return name;
}

// What stays the same of each body when others come and go, and its file is renamed.
class Identities {
 public:
  void add(const std::string& guid, const std::string& name, const std::filesystem::path& file) {
    std::string text = guid.empty() ? without_versions(name) : guid;
    if (text.empty()) text = file.filename();
    // A report has what is not UTF-8 replaced.
    text = printable(text);
    all_.push_back(fmt::format("{}\n{}", text, uses_[text]++));
  }

  [[nodiscard]] std::array<std::string, 2> of(std::size_t a, std::size_t b) const {
    return {std::min(all_.at(a), all_.at(b)), std::max(all_.at(a), all_.at(b))};
  }

 private:
  std::vector<std::string> all_;
  std::map<std::string, std::size_t> uses_;
};

}  // namespace

std::string_view change_name(Change change) {
  constexpr std::array<std::string_view, 3> names = {"new", "worse", "same"};
  return names.at(static_cast<std::size_t>(change));
}

std::size_t Comparison::count(Change change) const {
  return std::ranges::count_if(changes, [&](const auto& entry) { return entry.second == change; });
}

Baseline::Baseline(const std::string& path) {
  using nlohmann::json;
  try {
    json report = json::parse(read_text_file(path));
    for (const auto& [list, more] :
         {std::pair("body_list", "surface_list"), std::pair("pairs", "surface_pairs")}) {
      for (const json& entry : report.value(more, json::array())) report.at(list).push_back(entry);
    }
    Identities bodies;
    for (const json& body : report.at("body_list"))
      bodies.add(body.value("guid", ""), body.at("name"), body.value("file", ""));
    if (!report.at("metres_per_unit").is_null())
      metres_per_unit_ = report["metres_per_unit"].get<double>();
    for (const json& pair : report.at("pairs")) {
      // What a report does not give cannot grow.
      const auto amount = [&](const char* key) {
        const bool is_given = pair.contains(key) && !pair[key].is_null();
        return is_given ? pair[key].get<double>() : std::numeric_limits<double>::infinity();
      };
      const std::string relation = pair.at("relation");
      const bool is_clash =
          relation != "separated" && relation != "touching" && !pair.at("grazes").get<bool>();
      if (!is_clash && !pair.value("too_close", false)) continue;
      faults_[bodies.of(pair.at("a"), pair.at("b"))] = {{pair.at("name_a"), pair.at("name_b")},
                                                        is_clash,
                                                        amount("intrusion_bound"),
                                                        amount("volume"),
                                                        pair.at("distance"),
                                                        pair.value("error_bound", 0.0)};
    }
  } catch (const FileError&) {
    throw;
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    throw FileError(path, std::nullopt,
                    fmt::format("it is not a report of abut clash --json: {}",
                                cause.substr(cause.starts_with('[') ? cause.find(' ') + 1 : 0)));
  }
}

Change Baseline::change_from(const Fault& old, const Finding& pair, double scale) {
  const double error = scale * old.error_bound + pair.error_bound;
  if (!pair.is_clash()) {
    const bool is_nearer = pair.separation.clearance < 0.99 * scale * old.distance - error;
    return !old.is_clash && is_nearer ? Change::worse : Change::same;
  }
  if (!old.is_clash) return Change::added;
  // Each of two volumes from CAD may be 5% off.
  const double most_volume = (error > 0 ? 1.1 : 1.01) * scale * scale * scale * old.volume;
  const bool is_deeper = pair.overlap.intrusion > 1.01 * scale * old.intrusion_bound + error;
  return is_deeper || pair.overlap.volume > most_volume ? Change::worse : Change::same;
}

Comparison Baseline::compare(const Assembly& assembly, std::span<const Finding> findings,
                             const PairRules& rules) const {
  const std::optional<double> unit = assembly.metres_per_unit;
  const double scale = unit && metres_per_unit_ ? *metres_per_unit_ / *unit : 1;
  Identities bodies;
  for (const Member& member : assembly.members)
    bodies.add(member.element.guid, member.name, member.path);
  Comparison comparison;
  auto unmatched = faults_;
  for (const Finding& pair : findings) {
    if (!pair.is_clash() && !rules.is_too_close(pair)) continue;
    const auto old = unmatched.extract(bodies.of(pair.a, pair.b));
    comparison.changes[{pair.a, pair.b}] =
        old ? change_from(old.mapped(), pair, scale) : Change::added;
  }
  for (const auto& [identities, fault] : unmatched) comparison.gone.push_back(fault.names);
  return comparison;
}

}  // namespace abut::cli
