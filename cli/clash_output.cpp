#include "clash_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "csv.hpp"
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

std::vector<std::string> notes_of(const ClashReport& report) {
  std::vector<std::string> notes = report.assembly.notes;
  std::vector<BodyId> estimated;
  std::vector<BodyId> sheets;
  for (const BodyId id : report.open_bodies())
    (report.assembly.scene.body(id).has_inside() ? estimated : sheets).push_back(id);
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
  if (std::ranges::any_of(report.findings,
                          [](const Finding& f) { return f.separation.inside_unknown; })) {
    notes.emplace_back(
        "Where the inside is unknown, a mesh is so open that it may be meant as a sheet. "
        "It is taken as a solid: --inside, or a scene's \"inside\", says which it is.");
  }
  return notes;
}

std::string summary(const ClashReport& report) {
  std::array<std::size_t, severity_count> counts{};
  for (const Finding& finding : report.findings)
    ++counts.at(static_cast<std::size_t>(finding.severity()));
  const std::size_t bodies = report.assembly.members.size();
  const std::optional<double> unit = report.assembly.metres_per_unit;
  std::string text =
      fmt::format("{} {}{}, {} {}", bodies, bodies == 1 ? "body" : "bodies",
                  unit ? " in " + unit_name(*unit) : "",
                  report.findings.empty() ? "no pair" : counted(report.findings.size(), "pair"),
                  report.within > 0 ? "within " + rounded(report.within) : "in contact");
  std::string_view separator = ": ";
  for (std::size_t i = 0; i < severity_count; ++i) {
    if (counts[i] == 0) continue;
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), counts[i], severity_names[i]);
  }
  return text;
}

std::string relation_in_words(const Finding& finding) {
  std::string words(relation_name(finding));
  std::ranges::replace(words, '_', ' ');
  if (finding.severity() == Severity::grazing) words = fmt::format("grazing ({})", words);
  return finding.separation.inside_unknown ? words + ", inside unknown" : words;
}

using Row = std::array<std::string, 5>;

void print_table(const std::vector<Row>& rows) {
  // One long name should not push every row aside.
  constexpr std::size_t widest = 48;
  const auto letters = [](std::string_view text) -> std::size_t {
    return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
  };
  std::array<std::size_t, 4> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(letters(row[i]), widest));
    }
  }
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < widths.size(); ++i)
      line += fmt::format("{:<{}}  ", row[i], widths[i]);
    print(line + row.back() + "\n");
  }
}

std::vector<Row> table_of(const Assembly& assembly, std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::pair(finding.severity(), finding.separation.clearance);
  });
  const auto body = [&](BodyId id) {
    const std::string label = printable(assembly.label(id));
    return fmt::format("{}{}{}", id, label.empty() ? "" : " ", label);
  };
  std::vector<Row> rows = {{"a", "b", "relation", "distance", "point on a"}};
  for (const Finding& finding : findings) {
    const Separation& found = finding.separation;
    rows.push_back({body(finding.a), body(finding.b), relation_in_words(finding),
                    rounded(found.distance), rounded(found.point_a)});
  }
  return rows;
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
  return json;
}

}  // namespace

std::vector<BodyId> ClashReport::open_bodies() const {
  std::vector<BodyId> ids = assembly.scene.ids();
  std::erase_if(ids, [&](BodyId id) { return assembly.scene.body(id).is_closed(); });
  return ids;
}

void ClashReport::print_text() const {
  print(summary(*this) + "\n");
  if (!findings.empty()) {
    print("\n");
    print_table(table_of(assembly, findings));
  }
  const std::vector<std::string> notes = notes_of(*this);
  if (!notes.empty()) print("\n");
  for (const std::string& note : notes) print(printable(note) + "\n");
}

void ClashReport::print_json() const {
  print_opening({{"bodies", assembly.members.size()},
                 {"within", within},
                 {"tolerance", tolerance},
                 {"metres_per_unit", assembly.metres_per_unit}});
  print_list("pairs", findings, [&](const Finding& finding) {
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
                {"point_b", found.point_b}};
  });
  print_list("body_list", assembly.scene.ids(),
             [&](BodyId id) { return body_entry(assembly, id); });
  print(", \"notes\": " + on_one_line(notes_of(*this)) + "}\n");
}

void ClashReport::print_csv() const {
  print(
      "a,b,name_a,name_b,relation,distance,grazes,inside_unknown,file_a,file_b,facet_a,facet_b,"
      "point_a_x,point_a_y,point_a_z,point_b_x,point_b_y,point_b_z\n");
  for (const Finding& finding : findings) {
    const Separation& found = finding.separation;
    const Member& a = assembly.members[finding.a];
    const Member& b = assembly.members[finding.b];
    print(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", finding.a, finding.b,
                      text_cell(a.name), text_cell(b.name), relation_name(finding), found.distance,
                      finding.grazes, found.inside_unknown, text_cell(a.path), text_cell(b.path),
                      a.file_facet(found.facet_a), b.file_facet(found.facet_b),
                      cells(found.point_a), cells(found.point_b)));
  }
  flush_output();
  for (const std::string& note : notes_of(*this)) report(note);
}

}  // namespace abut::cli
