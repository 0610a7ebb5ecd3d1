#include "io/three_mf.hpp"

#include <minizip/unzip.h>

#include <array>
#include <memory>
#include <utility>

#include "io/text.hpp"

namespace abut::detail::io {

namespace {

constexpr std::uint64_t max_placed_objects = 10'000'000;

std::string unpack(const Input& input, const std::string& member) {
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen64(input.path().c_str()), unzClose);
  if (!zip) input.fail("it is a truncated or damaged ZIP archive");
  constexpr int in_any_case = 2;
  unz_file_info64 info{};
  if (unzLocateFile(zip.get(), member.c_str(), in_any_case) != UNZ_OK ||
      unzGetCurrentFileInfo64(zip.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      unzOpenCurrentFile(zip.get()) != UNZ_OK) {
    input.fail("it is a ZIP archive without {}, so it is not 3MF", shown(member));
  }
  if (info.uncompressed_size > max_assimp_bytes) {
    input.fail("it unpacks to more than the limit of {} GiB", max_assimp_bytes >> 30);
  }
  std::string text;
  std::array<char, 1 << 14> block{};
  int got = 0;
  while ((got = unzReadCurrentFile(zip.get(), block.data(), block.size())) > 0) {
    text.append(block.data(), static_cast<std::size_t>(got));
  }
  if (got < 0 || unzCloseCurrentFile(zip.get()) != UNZ_OK)
    input.fail("{} is damaged", shown(member));
  return text;
}

// Removes the next tag from `xml`, and returns what follows its '<'. Assimp checks the syntax.
std::string_view take_tag(std::string_view& xml) {
  xml.remove_prefix(std::min(xml.find('<'), xml.size() - 1) + 1);
  const std::string_view tag = xml.substr(0, xml.find(xml.starts_with("!--") ? "-->" : "<"));
  xml.remove_prefix(tag.size());
  return tag;
}

// With any namespace prefix.
std::optional<std::string_view> attribute(std::string_view tag, std::string_view name) {
  for (std::size_t open = 0; (open = tag.find_first_of("\"'>")) < tag.size() && tag[open] != '>';) {
    const std::size_t close = std::min(tag.find(tag[open], open + 1), tag.size() - 1);
    const std::string_view key =
        trimmed(tag.substr(0, std::min(open, tag.substr(0, open).find('='))));
    if (key.substr(key.find_last_of(": \t\r\n") + 1) == name) {
      return tag.substr(open + 1, close - open - 1);
    }
    tag.remove_prefix(close + 1);
  }
  return std::nullopt;
}

std::string unescaped(std::string_view value) {
  constexpr std::array<std::pair<std::string_view, char>, 5> entities = {
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
  std::string text;
  while (!value.empty()) {
    const auto* entity = std::find_if(entities.begin(), entities.end(),
                                      [&](const auto& e) { return value.starts_with(e.first); });
    text += entity == entities.end() ? value.front() : entity->second;
    value.remove_prefix(entity == entities.end() ? 1 : entity->first.size());
  }
  return text;
}

std::string unpack_model(const Input& input) {
  const std::string relations = unpack(input, "_rels/.rels");
  for (std::string_view xml = relations; !xml.empty();) {
    const std::string_view tag = take_tag(xml);
    if (!attribute(tag, "Type").value_or("").ends_with("/3dmodel")) continue;
    const std::string_view target = attribute(tag, "Target").value_or("");
    return unpack(input, std::string(target.substr(target.starts_with('/') ? 1 : 0)));
  }
  input.fail("it is a ZIP archive without a 3D model, so it is not 3MF");
}

double metres_in(const Input& input, std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 6> units = {{{"micron", 1e-6},
                                                                         {"millimeter", 1e-3},
                                                                         {"centimeter", 1e-2},
                                                                         {"inch", 0.0254},
                                                                         {"foot", 0.3048},
                                                                         {"meter", 1}}};
  for (const auto& [name, metres] : units) {
    if (name == unit) return metres;
  }
  input.fail("{} is not a unit of 3MF", shown(unit));
}

/// What an object becomes once its components are placed.
struct Assembly {
  std::uint64_t objects = 1;
  std::size_t depth = 0;
};

using Assemblies = std::map<std::string_view, Assembly>;

void place(const Input& input, std::string_view tag, const Assemblies& defined, Assembly& parent) {
  if (const std::optional<std::string_view> path = attribute(tag, "path")) {
    input.fail(
        "it keeps objects in another model, {}, which is not read: export it as generic "
        "3MF or as STL",
        shown(*path));
  }
  const std::string_view id = attribute(tag, "objectid").value_or("");
  const auto child = defined.find(id);
  if (child == defined.end()) input.fail("object {} is used before it is defined", shown(id));
  if (std::optional<std::string_view> transform = attribute(tag, "transform")) {
    for (int i = 0; i < 12; ++i) {
      if (!parse_number(take_word(*transform))) {
        input.fail("a transform of object {} is not 12 numbers", shown(id));
      }
    }
  }
  parent.objects += child->second.objects;
  parent.depth = std::max(parent.depth, child->second.depth + 1);
  if (parent.objects > max_placed_objects || parent.depth > max_scene_depth) {
    input.fail("it is beyond the limits of {} placed objects, {} deep", max_placed_objects,
               max_scene_depth);
  }
}

// Assimp takes whatever is not a number for zero.
void require_numbers(const Input& input, std::string_view tag, std::string_view names) {
  while (!names.empty()) {
    const std::string_view value = trimmed(attribute(tag, take_word(names)).value_or(""));
    if (!parse_number(value))
      input.fail("{} is not a number, in {}", shown(value), shown(trimmed(tag)));
  }
}

}  // namespace

ThreeMfNotes read_three_mf_notes(const Input& input) {
  if (!input.size()) input.fail("3MF cannot be read from a pipe: save it to a file");
  const std::string model = unpack_model(input);
  ThreeMfNotes notes = {.metres_per_unit = metres_in(input, "millimeter")};
  Assemblies defined;
  std::string_view open_id;
  Assembly open;
  for (std::string_view xml = model; !xml.empty();) {
    const std::string_view tag = take_tag(xml);
    const std::string_view element = tag.substr(0, tag.find_first_of("> \t\r\n"));
    if (element == "vertex") {
      require_numbers(input, tag, "x y z");
    } else if (element == "triangle") {
      require_numbers(input, tag, "v1 v2 v3");
    } else if (element == "model") {
      notes.metres_per_unit = metres_in(input, attribute(tag, "unit").value_or("millimeter"));
    } else if (element == "object") {
      open_id = attribute(tag, "id").value_or("");
      notes.names[fmt::format("Object_{}", open_id)] =
          unescaped(attribute(tag, "name").value_or(""));
    } else if (element == "/object") {
      defined.emplace(open_id, std::exchange(open, {}));
    } else if (element == "component" || element == "item") {
      place(input, tag, defined, open);
    }
  }
  return notes;
}

}  // namespace abut::detail::io
