#include "clash_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "csv.hpp"
#include "export.hpp"
#include "json.hpp"
#include "output.hpp"

namespace abut::cli {

namespace {

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 5> body_relation_names = {
    "separated", "touching", "overlapping", "a_inside_b", "b_inside_a"};
constexpr std::array<std::string_view, severity_count> severity_names = {
    "nested", "overlapping", "grazing", "touching", "separated"};

std::string_view relation_name(const Finding& finding) {
  return body_relation_names.at(static_cast<std::size_t>(finding.separation.relation));
}

void add_notes_on_doubt(std::span<const Finding> findings, std::vector<std::string>& notes) {
  std::size_t count = 0;
  double bound = 0;
  for (const Finding& pair : findings) {
    if (!pair.in_doubt) continue;
    ++count;
    bound = std::max(bound, pair.error_bound);
  }
  if (count == 0) return;
  notes.push_back(fmt::format(
      "Curved faces leave {} in doubt, taken as grazing: even the finest facets cannot tell a mate "
      "from an overlap or a gap as small as the pair's error, which is at most {:.2g}.",
      counted(count, "pair"), bound));
}

std::string relation_in_words(const Finding& finding) {
  std::string words(relation_name(finding));
  std::ranges::replace(words, '_', ' ');
  if (finding.severity() == Severity::grazing)
    words = finding.error_bound > 0 ? "grazing" : fmt::format("grazing ({})", words);
  if (finding.in_doubt) words += ", in doubt";
  return finding.separation.inside_unknown ? words + ", inside unknown" : words;
}

void print_table(const ClashReport::Table& rows) {
  // One long name should not push every row aside.
  constexpr std::size_t widest = 64;
  const auto letters = [](std::string_view text) -> std::size_t {
    return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
  };
  std::vector<std::size_t> widths(rows[0].size() - 1);
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(letters(row[i]), widest));
    }
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < widths.size(); ++i)
      line += fmt::format("{:<{}}  ", row[i], widths[i]);
    print(line + row.back() + "\n");
  }
}

// Its distance, intrusion and volume. Of a pair from CAD, nothing is shown that may be all error.
std::array<std::string, 3> amounts_of(const Finding& pair) {
  const bool is_exact = pair.error_bound == 0;
  const auto amount = [&](double value) {
    return is_exact ? rounded(value) : fmt::format("{:.4g}", value);
  };
  const double distance = pair.separation.distance;
  const Overlap& common = pair.overlap;
  const bool has_depth = common.overlaps && (is_exact || common.intrusion > pair.error_bound);
  return {amount(distance > pair.error_bound ? distance : 0),
          has_depth ? amount(common.intrusion) : "", has_depth ? amount(common.volume) : ""};
}

std::string place_of(const Finding& pair) {
  if (pair.error_bound == 0) return rounded(pair.place());
  const auto part = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
  return rounded(Vec3{part(pair.place().x), part(pair.place().y), part(pair.place().z)});
}

Json body_entry(const Assembly& assembly, BodyId id) {
  const Member& member = assembly.members[id];
  const Body body = assembly.scene.body(id);
  Json json = {
      {"name", member.name}, {"closed", body.is_closed()}, {"has_inside", body.has_inside()}};
  if (const Mesh* mesh = body.mesh()) {
    json.update({{"file", member.path},
                 {"first_facet", member.file_facet(0)},
                 {"facets", mesh->facets().size()}});
  }
  if (const std::string group = assembly.scene.group(id); !group.empty()) json["group"] = group;
  if (member.color) json["color"] = fmt::format("#{:02x}", fmt::join(*member.color, ""));
  if (const cad::Element& element = member.element; !element.classes.empty())
    json.update(
        {{"guid", element.guid}, {"class", element.classes[0]}, {"storey", element.storey}});
  return json;
}

// The open surfaces beside solids come after them.
std::size_t count_bodies(const Assembly& assembly) {
  return std::ranges::count(assembly.members, false, &Member::is_surface);
}

std::string exit_in_words(const Finding& pair) {
  if (!pair.exit) return "";
  const auto [x, y, z] = move_of(*pair.exit);
  const auto shown = [&](double part) {
    return std::abs(part) < -1e-9 * pair.exit->distance ? 0 : part;
  };
  return rounded(Vec3{shown(x), shown(y), shown(z)}) + (pair.exit->is_proven ? "" : " or shorter");
}

Json exit_entry(const Finding& pair) {
  if (!pair.exit) return nullptr;
  return {{"move", move_of(*pair.exit)},
          {"length", -pair.exit->distance},
          {"lower_bound", -pair.exit->distance - pair.exit->error_bound},
          {"is_proven", pair.exit->is_proven}};
}

}  // namespace

std::vector<BodyId> ClashReport::open_bodies() const {
  std::vector<BodyId> ids = assembly.scene.ids();
  std::erase_if(ids, [&](BodyId id) {
    return assembly.scene.body(id).is_closed() || assembly.members[id].is_surface;
  });
  return ids;
}

std::size_t ClashReport::count_too_close() const {
  return std::ranges::count_if(findings, [&](const Finding& f) { return rules.is_too_close(f); });
}

std::optional<std::string_view> ClashReport::change_of(const Finding& pair) const {
  if (!comparison || !comparison->changes.contains({pair.a, pair.b})) return std::nullopt;
  return change_name(comparison->changes.at({pair.a, pair.b}));
}

std::vector<Finding> ClashReport::ranked() const {
  std::vector<Finding> sorted = findings;
  sort_worst_first(sorted);
  return sorted;
}

std::string ClashReport::summary() const {
  std::array<std::size_t, severity_count> counts{};
  const std::size_t bodies = count_bodies(assembly);
  std::size_t pairs = 0;
  std::size_t surface_clashes = 0;
  for (const Finding& finding : findings) {
    if (finding.b >= bodies) {
      surface_clashes += finding.is_clash() ? 1 : 0;
    } else {
      ++pairs;
      ++counts.at(static_cast<std::size_t>(finding.severity()));
    }
  }
  const std::optional<double> unit = assembly.metres_per_unit;
  const std::string reach = within > 0 ? "within " + rounded(within) : "in contact";
  std::string text = fmt::format("{} {}{}, {} {}", bodies, bodies == 1 ? "body" : "bodies",
                                 unit ? " in " + unit_name(*unit) : "",
                                 pairs == 0 ? "no pair" : counted(pairs, "pair"),
                                 rules.greatest_clearance() > within ? "listed" : reach);
  std::string_view separator = ": ";
  for (std::size_t i = 0; i < severity_count; ++i) {
    if (counts[i] == 0) continue;
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), counts[i], severity_names[i]);
  }
  if (bodies < assembly.members.size()) {
    text +=
        fmt::format("; {} beside them, in {} that {}",
                    counted(assembly.members.size() - bodies, "open surface"),
                    counted(surface_clashes, "pair"), surface_clashes == 1 ? "clashes" : "clash");
  }
  if (count_too_close() > 0) text += fmt::format("; {} within their clearance", count_too_close());
  if (comparison) {
    text += fmt::format("; since the baseline {} new, {} worse, {} gone",
                        comparison->count(Change::added), comparison->count(Change::worse),
                        comparison->gone.size());
  }
  if (!assembly.left_out.empty())
    text += fmt::format("; {} NOT CHECKED", counted(assembly.left_out.size(), "part"));
  return text;
}

ClashReport::Table ClashReport::table(std::span<const Finding> pairs) const {
  const auto body = [&](BodyId id) {
    const std::string label = printable(assembly.label(id));
    return fmt::format("{}{}{}", id, label.empty() ? "" : " ", label);
  };
  Table rows = {{"a", "b", "relation", "distance", "intrusion", "volume", "error", "clearance",
                 "change", "exit of a", "at"}};
  for (const Finding& pair : pairs) {
    const auto [distance, intrusion, volume] = amounts_of(pair);
    rows.push_back(
        {body(pair.a), body(pair.b), relation_in_words(pair), distance, intrusion, volume,
         pair.error_bound > 0 ? fmt::format("{:.2g}", pair.error_bound) : "",
         rules.is_too_close(pair) ? rounded(rules.clearance(pair.a, pair.b).value_or(0)) : "",
         std::string(change_of(pair).value_or("")), exit_in_words(pair), place_of(pair)});
  }
  // Few reports have a use for these four.
  for (const std::ptrdiff_t column : {9, 8, 7, 6}) {
    const auto is_blank = [&](const std::vector<std::string>& row) { return row[column].empty(); };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + column);
  }
  return rows;
}

std::vector<std::string> ClashReport::notes() const {
  std::vector<std::string> notes = assembly.notes;
  std::vector<BodyId> estimated;
  std::vector<BodyId> sheets;
  for (const BodyId id : open_bodies())
    (assembly.scene.body(id).has_inside() ? estimated : sheets).push_back(id);
  const auto note = [&](const std::vector<BodyId>& ids, std::string_view one,
                        std::string_view many) {
    if (ids.empty()) return;
    notes.push_back(fmt::format("{} {} {}", ids.size() == 1 ? "Body" : "Bodies", first_few(ids),
                                ids.size() == 1 ? one : many));
  };
  note(estimated, "is open, so its inside is estimated from its winding number.",
       "are open, so their insides are estimated from their winding numbers.");
  note(sheets, "is a sheet, or faces inward, and so has no inside: --inside solid gives it one.",
       "are sheets, or face inward, and so have no inside: --inside solid gives them one.");
  if (std::ranges::any_of(findings, [](const Finding& f) { return f.separation.inside_unknown; })) {
    notes.emplace_back(
        "Where the inside is unknown, a mesh is so open that it may be meant as a sheet. "
        "It is taken as a solid: --inside, or a scene's \"inside\", says which it is.");
  }
  add_notes_on_doubt(findings, notes);
  if (comparison) {
    for (const auto& [a, b] : comparison->gone)
      notes.push_back(fmt::format("Gone: {} and {}", a, b));
  }
  return notes;
}

void ClashReport::print_text() const {
  print(summary() + "\n");
  if (!findings.empty()) {
    print("\n");
    print_table(table(ranked()));
  }
  const std::vector<std::string> lines = notes();
  if (!lines.empty()) print("\n");
  for (const std::string& note : lines) print(printable(note) + "\n");
}

void ClashReport::print_json() const {
  const std::size_t bodies = count_bodies(assembly);
  print_opening({{"bodies", bodies},
                 {"within", within},
                 {"tolerance", tolerance},
                 {"metres_per_unit", assembly.metres_per_unit}});
  const auto pair_entry = [&](const Finding& finding) {
    const Separation& found = finding.separation;
    const Member& a = assembly.members[finding.a];
    const Member& b = assembly.members[finding.b];
    return Json{{"a", finding.a},
                {"b", finding.b},
                {"name_a", a.name},
                {"name_b", b.name},
                {"relation", relation_name(finding)},
                {"distance", found.distance},
                {"grazes", finding.grazes},
                {"inside_unknown", found.inside_unknown},
                {"inside_estimated", found.inside_estimated},
                {"facet_a", a.file_facet(found.facet_a)},
                {"facet_b", b.file_facet(found.facet_b)},
                {"point_a", found.point_a},
                {"point_b", found.point_b},
                {"intrusion", finding.overlap.intrusion},
                {"intrusion_bound", finding.overlap.intrusion_bound},
                {"volume", finding.overlap.volume},
                {"at", finding.place()},
                {"error_bound", finding.error_bound},
                {"in_doubt", finding.in_doubt},
                {"required_clearance", rules.clearance(finding.a, finding.b)},
                {"too_close", rules.is_too_close(finding)},
                {"change", change_of(finding)},
                {"exit", exit_entry(finding)}};
  };
  std::array<std::vector<const Finding*>, 2> pairs;
  for (const Finding& finding : findings) pairs.at(finding.b < bodies ? 0 : 1).push_back(&finding);
  const std::vector<BodyId> ids = assembly.scene.ids();
  const auto pair_at = [&](const Finding* finding) { return pair_entry(*finding); };
  const auto body_at = [&](BodyId id) { return body_entry(assembly, id); };
  print_list("pairs", pairs[0], pair_at);
  print_list("body_list", std::span(ids).first(bodies), body_at);
  if (bodies < ids.size()) {
    print_list("surface_pairs", pairs[1], pair_at);
    print_list("surface_list", std::span(ids).subspan(bodies), body_at);
  }
  if (comparison) {
    print_list("gone", comparison->gone, [](const std::array<std::string, 2>& names) {
      return Json{{"name_a", names[0]}, {"name_b", names[1]}};
    });
  }
  print(", \"left_out\": " + on_one_line(assembly.left_out));
  print(", \"notes\": " + on_one_line(notes()) + "}\n");
}

void ClashReport::print_csv() const {
  print(
      "a,b,name_a,name_b,relation,distance,grazes,inside_unknown,file_a,file_b,facet_a,facet_b,"
      "point_a_x,point_a_y,point_a_z,point_b_x,point_b_y,point_b_z,intrusion,volume,at_x,"
      "at_y,at_z,error_bound,in_doubt,too_close,change,guid_a,guid_b");
  print(has_exits ? ",exit_x,exit_y,exit_z\n" : "\n");
  for (const Finding& finding : findings) {
    const Separation& found = finding.separation;
    const Member& a = assembly.members[finding.a];
    const Member& b = assembly.members[finding.b];
    print(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},", finding.a, finding.b,
                      text_cell(a.name), text_cell(b.name), relation_name(finding), found.distance,
                      finding.grazes, found.inside_unknown, text_cell(a.path), text_cell(b.path),
                      a.file_facet(found.facet_a), b.file_facet(found.facet_b),
                      cells(found.point_a), cells(found.point_b)));
    print(fmt::format(
        "{},{},{},{},{},{},{},{},{}", finding.overlap.intrusion, finding.overlap.volume,
        cells(finding.place()), finding.error_bound, finding.in_doubt, rules.is_too_close(finding),
        change_of(finding).value_or(""), text_cell(a.element.guid), text_cell(b.element.guid)));
    if (has_exits) print("," + (finding.exit ? cells(move_of(*finding.exit)) : ",,"));
    print("\n");
  }
  flush_output();
  for (const std::string& note : notes()) report(note);
}

}  // namespace abut::cli
