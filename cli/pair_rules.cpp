#include "pair_rules.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "abut/error.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

using Labels = std::map<std::string_view, std::vector<std::string>>;

// A path also answers to each run of its steps, with or without the last one's number:
// "arm:1/pin:2" to "arm", "arm:1", "pin" and "arm:1/pin". IFC's "Basic Wall:Brick:138062" does so
// at its colons.
std::vector<std::string> parts_of_name(const std::string& name) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < name.size();) {
    for (std::size_t end = start + 1; end <= name.size(); ++end) {
      if (end == name.size() || name[end] == '/' || name[end] == ':')
        parts.push_back(name.substr(start, end - start));
    }
    start = std::min(name.find('/', start), name.size()) + 1;
  }
  return parts;
}

Labels labels_of(const Assembly& assembly, BodyId id) {
  const Member& member = assembly.members[id];
  const std::filesystem::path file = member.path;
  return {{"name", parts_of_name(member.name)}, {"file", {file, file.filename(), file.stem()}},
          {"class", member.element.classes},    {"storey", {member.element.storey}},
          {"guid", {member.element.guid}},      {"group", {assembly.scene.group(id)}}};
}

// Only * and ? are special, since names have brackets.
std::string as_glob(std::string_view pattern) {
  std::string glob;
  for (const char letter : pattern) {
    if (letter == '[' || letter == '\\') glob += '\\';
    glob += letter;
  }
  return glob;
}

bool matches(std::string_view pattern, const Labels& labels) {
  if (pattern == "*") return true;
  const std::string_view field = pattern.substr(0, pattern.find(':'));
  const bool names_field = field.size() < pattern.size() && labels.contains(field);
  const std::string glob = as_glob(pattern.substr(names_field ? field.size() + 1 : 0));
  return std::ranges::any_of(labels, [&](const Labels::value_type& entry) {
    // Two GUIDs may differ only in case.
    const int flags = entry.first == "guid" ? 0 : FNM_CASEFOLD;
    return (!names_field || entry.first == field) &&
           std::ranges::any_of(entry.second, [&](const std::string& label) {
             return !label.empty() && fnmatch(glob.c_str(), label.c_str(), flags) == 0;
           });
  });
}

std::vector<bool> bodies_of(std::string_view set, std::string_view option,
                            const Assembly& assembly) {
  std::vector<bool> chosen(assembly.members.size());
  for (std::size_t start = 0; start <= set.size();) {
    const std::string_view pattern = set.substr(start, set.find('|', start) - start);
    start += pattern.size() + 1;
    bool has_any = false;
    for (BodyId id = 0; id < chosen.size(); ++id) {
      if (matches(pattern, labels_of(assembly, id))) chosen[id] = has_any = true;
    }
    if (has_any) continue;
    throw Error(
        fmt::format("{}: no body has the name, file, class, storey, GUID or group \"{}\". * stands "
                    "for any text",
                    option, pattern));
  }
  return chosen;
}

}  // namespace

PairRules::PairRules(const RuleWords& words, const Assembly& assembly) {
  const auto rules_of = [&](const std::vector<std::string>& list, std::string_view option,
                            std::size_t step) {
    if (list.size() % step != 0) throw Error(fmt::format("{} needs {} values", option, step));
    std::vector<Rule> rules;
    for (std::size_t i = 0; i + step <= list.size(); i += step) {
      rules.push_back({bodies_of(list[i], option, assembly),
                       bodies_of(list[i + 1], option, assembly),
                       step == 3 ? parse_length(list[i + 2], option) : 0});
    }
    return rules;
  };
  between_ = rules_of(words.between, "--between", 2);
  ignored_ = rules_of(words.ignore, "--ignore", 2);
  clearances_ = rules_of(words.clearance, "--clearance", 3);
}

bool PairRules::considers(BodyId a, BodyId b) const {
  const auto holds = [&](const Rule& rule) { return rule.holds(a, b); };
  return std::ranges::none_of(ignored_, holds) &&
         (between_.empty() || std::ranges::any_of(between_, holds) || clearance(a, b));
}

std::optional<double> PairRules::clearance(BodyId a, BodyId b) const {
  std::optional<double> greatest;
  for (const Rule& rule : clearances_) {
    if (rule.holds(a, b)) greatest = std::max(greatest.value_or(0), rule.length);
  }
  return greatest;
}

double PairRules::greatest_clearance() const {
  return clearances_.empty() ? 0 : std::ranges::max(clearances_, {}, &Rule::length).length;
}

bool PairRules::is_too_close(const Finding& pair) const {
  const std::optional<double> least = clearance(pair.a, pair.b);
  return least && pair.separation.clearance <= *least + pair.error_bound;
}

}  // namespace abut::cli
