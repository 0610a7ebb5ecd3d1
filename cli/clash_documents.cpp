#include "clash_documents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <png.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "abut/bcf.hpp"
#include "abut/error.hpp"
#include "abut/parallel.hpp"
#include "abut/whole_file.hpp"
#include "output.hpp"

namespace abut::cli {

namespace {

// With more, the page is too large to send by mail.
constexpr std::size_t most_pictured = 30;

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body{font:15px/1.45 system-ui,sans-serif;color:#232832;max-width:76em;margin:2em auto;padding:0 1em}
h1{font-size:1.5em}h2{font-size:1.15em;margin-top:2em}h1,p,td,li{overflow-wrap:anywhere}
table{border-collapse:collapse;width:100%;font-size:.85em;font-variant-numeric:tabular-nums}
th,td{text-align:left;vertical-align:top;padding:.25em .6em;border-bottom:1px solid #dde1e7}
td:not(:nth-child(2),:nth-child(3)){white-space:nowrap}th{position:sticky;top:0;background:#f1f3f6}
section{display:grid;grid-template-columns:1fr 1.2fr 1.2fr;gap:1em;padding:1em 0;
 border-top:1px solid #dde1e7;break-inside:avoid}
section p{margin:0 0 .4em}figure{margin:0}img{width:100%;border:1px solid #dde1e7}
figcaption{color:#667;font-size:.8em}.a{color:#be5500}.b{color:#144baa}
.missing{background:#fde8ea;padding:.6em 1em}
</style>
)";

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : printable(text)) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    markup += is_special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return markup;
}

std::string png_in_base_64(const Picture& picture) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(picture.width),
                     .height = static_cast<png_uint_32>(picture.height),
                     .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = 2 * sizeof(cad::Color) * picture.pixels.size();
  std::vector<char> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                nullptr) == 0)
    throw Error(fmt::format("cannot make a picture: {}", image.message));
  namespace codes = boost::archive::iterators;
  using Letters = codes::base64_from_binary<codes::transform_width<const char*, 6, 8>>;
  return std::string(Letters(bytes.data()), Letters(bytes.data() + size)) +
         std::string((3 - size % 3) % 3, '=');
}

std::string figure(const ClashReport& report, const Finding& pair, Framing framing) {
  const Picture picture = draw_pair(report.assembly, pair, framing);
  const std::optional<double> unit = report.assembly.metres_per_unit;
  const std::string_view what = framing == Framing::close_up ? "Close up" : "Both bodies";
  return fmt::format(R"(<figure><img alt="{0}" src="data:image/png;base64,{1}">)"
                     "<figcaption>{0}, {2:.3g} {3} across</figcaption></figure>",
                     what, png_in_base_64(picture), picture.span,
                     unit ? unit_name(*unit) : "units");
}

// The cells after the two bodies, each with its heading.
std::vector<std::string> facts(const ClashReport::Table& table, std::size_t rank) {
  std::vector<std::string> lines;
  for (std::size_t column = 2; column < table[0].size(); ++column) {
    const std::string& cell = table[rank + 1][column];
    if (!cell.empty()) lines.push_back(fmt::format("{}: {}", table[0][column], cell));
  }
  return lines;
}

std::string about_element(const cad::Element& element) {
  if (element.classes.empty()) return {};
  return fmt::format("{} {}{}", element.classes[0], element.guid,
                     element.storey.empty() ? "" : ", " + element.storey);
}

std::string card(const ClashReport& report, const Finding& pair, const ClashReport::Table& table,
                 std::size_t rank) {
  std::string text = fmt::format("<section id=p{0}><div><p><b>{0}</b>", rank + 1);
  for (const std::size_t side : {0, 1}) {
    const cad::Element& element = report.assembly.members[side == 0 ? pair.a : pair.b].element;
    text += fmt::format("<p class={}>{}<br><small>{}</small>", "ab"[side],
                        escaped(table[rank + 1][side]), escaped(about_element(element)));
  }
  text += "<p>";
  for (const std::string& fact : facts(table, rank)) text += escaped(fact) + "<br>";
  return text + "</div>" + figure(report, pair, Framing::both_bodies) +
         figure(report, pair, Framing::close_up) + "</section>\n";
}

// The ranks of the clashes and of the pairs that are within their clearance.
std::vector<std::size_t> faults_in(const ClashReport& report, std::span<const Finding> ranked) {
  std::vector<std::size_t> ranks;
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    if (ranked[rank].is_clash() || report.rules.is_too_close(ranked[rank])) ranks.push_back(rank);
  }
  return ranks;
}

std::string table_markup(const ClashReport::Table& table, std::span<const std::size_t> pictured) {
  std::string text = "<table><tr><th>rank";
  for (const std::string& heading : table[0]) text += "<th>" + escaped(heading);
  for (std::size_t row = 1; row < table.size(); ++row) {
    text += std::ranges::binary_search(pictured, row - 1)
                ? fmt::format("\n<tr><td><a href=#p{0}>{0}</a>", row)
                : fmt::format("\n<tr><td>{}", row);
    for (const std::string& cell : table[row]) text += "<td>" + escaped(cell);
  }
  return text + "</table>\n";
}

}  // namespace

void write_html(const std::string& path, const ClashReport& report, Threads threads) {
  const std::vector<Finding> ranked = report.ranked();
  const ClashReport::Table table = report.table(ranked);
  std::vector<std::size_t> pictured = faults_in(report, ranked);
  pictured.resize(std::min(pictured.size(), most_pictured));
  std::vector<std::string> cards(pictured.size());
  for_each_index(cards.size(), threads, [&](std::size_t i) {
    cards[i] = card(report, ranked[pictured[i]], table, pictured[i]);
  });

  std::string title;
  for (const std::string& file : report.paths)
    title += (title.empty() ? "" : ", ") + std::filesystem::path(file).filename().string();
  std::string page = fmt::format("{0}<title>Clashes in {1}</title><h1>Clashes in {1}</h1><p>{2}\n",
                                 page_head, escaped(title), escaped(report.summary()));
  for (const std::string& part : report.assembly.left_out)
    page += "<p class=missing>Not checked: " + escaped(part) + "\n";
  for (const std::string& note : report.notes()) page += "<p>" + escaped(note) + "\n";
  if (!cards.empty()) {
    page += fmt::format(
        "<h2>The worst {}</h2><p>What two bodies share is red. Z is up. "
        "<a href=#all>All pairs</a> are listed below.\n{}",
        cards.size(), fmt::join(cards, ""));
  }
  if (!ranked.empty()) page += "<h2 id=all>All pairs</h2>" + table_markup(table, pictured);
  write_whole_file(path, {page});
}

void write_bcf(const std::string& path, const ClashReport& report, const AssemblyOptions& options) {
  const Assembly& assembly = report.assembly;
  const std::vector<Finding> ranked = report.ranked();
  const ClashReport::Table table = report.table(ranked);
  const std::vector<std::size_t> faults = faults_in(report, ranked);
  const double metres = assembly.metres_per_unit.value_or(1);
  std::vector<BcfTopic> topics(faults.size());
  for_each_index(faults.size(), options.threads, [&](std::size_t i) {
    const Finding& pair = ranked[faults[i]];
    const Vec3 at = pair.place();
    std::vector<std::string> lines = facts(table, faults[i]);
    BcfTopic& topic = topics[i] = {.at = {metres * at.x, metres * at.y, metres * at.z}};
    topic.title = printable(
        fmt::format("{}. {} and {}", i + 1, assembly.label(pair.a), assembly.label(pair.b)));
    for (const BodyId id : {pair.a, pair.b}) {
      const cad::Element& element = assembly.members[id].element;
      if (element.guid.empty()) continue;
      topic.guids.push_back(element.guid);
      lines.push_back(printable(about_element(element)));
    }
    topic.description =
        fmt::format("{}\nLengths are in {}.", fmt::join(lines, "\n"), unit_name(metres));
    if (i < most_pictured)
      topic.picture = png_in_base_64(draw_pair(assembly, pair, Framing::close_up));
  });
  abut::write_bcf(path, topics, options.python);
}

}  // namespace abut::cli
