#include "io/ply_header.hpp"

#include <array>

namespace abut::detail::io {

namespace {

using Role = PlyProperty::Role;

PlyType type_named(const TextReader& text, std::string_view name) {
  // In the order of PlyType.
  constexpr std::array<std::string_view, 10> names = {
      "char int8",   "uchar uint8", "short int16", "ushort uint16", "int int32",
      "uint uint32", "int64",       "uint64",      "float float32", "double float64"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_among(name, names[i])) return static_cast<PlyType>(i);
  }
  text.fail("{} is not a PLY type", shown(name));
}

std::optional<std::endian> byte_order_named(const TextReader& text, std::string_view name) {
  if (is_keyword(name, "binary_little_endian")) return std::endian::little;
  if (is_keyword(name, "binary_big_endian")) return std::endian::big;
  if (!is_keyword(name, "ascii")) text.fail("{} is not a PLY format", shown(name));
  return std::nullopt;
}

PlyElement read_element(const TextReader& text, std::string_view rest) {
  const std::string_view name = take_word(rest);
  PlyElement element = {.things = shown(name) + " elements",
                        .count = text.integer(take_word(rest)),
                        .is_vertex = is_keyword(name, "vertex")};
  if (element.is_vertex) element.things = "vertices";
  if (is_keyword(name, "face")) element.things = "faces";
  if (is_keyword(name, "tristrips")) element.things = "strips";
  return element;
}

Role role_of(const PlyElement& element, std::string_view name, bool is_list) {
  if (element.is_vertex && !is_list) {
    if (is_keyword(name, "x")) return Role::x;
    if (is_keyword(name, "y")) return Role::y;
    if (is_keyword(name, "z")) return Role::z;
  }
  if (is_list && is_among(name, "vertex_indices vertex_index")) {
    if (element.things == "faces") return Role::face;
    if (element.things == "strips") return Role::strips;
  }
  return Role::none;
}

PlyProperty read_property(const TextReader& text, const PlyElement& element,
                          std::string_view rest) {
  PlyProperty property;
  std::string_view type = take_word(rest);
  if (is_keyword(type, "list")) {
    property.length_type = type_named(text, take_word(rest));
    type = take_word(rest);
  }
  property.type = type_named(text, type);
  property.role = role_of(element, take_word(rest), property.length_type.has_value());
  return property;
}

void require_properties(const Input& input, const PlyElement& element) {
  const auto has = [&](Role role) {
    return std::count_if(element.properties.begin(), element.properties.end(),
                         [&](const PlyProperty& property) { return property.role == role; }) == 1;
  };
  if (element.count == 0) return;
  if (element.is_vertex && !(has(Role::x) && has(Role::y) && has(Role::z))) {
    input.fail("its vertices need the properties x, y and z, once each");
  }
  if ((element.things == "faces" && !has(Role::face)) ||
      (element.things == "strips" && !has(Role::strips))) {
    input.fail("its {} need one list named vertex_indices", element.things);
  }
}

}  // namespace

PlyHeader read_ply_header(TextReader& text) {
  PlyHeader header;
  bool has_format = false;
  for (;;) {
    // Where lines end in CR, a byte 10 after the last one is data.
    constexpr std::string_view last = "end_header\r";
    if (text.line_ends_in_return() && text.input().peek(last.size()).starts_with(last) &&
        header.byte_order) {
      text.input().skip(last.size());
      break;
    }
    std::optional<std::string_view> line = text.next_line();
    if (!line) text.input().fail("its header has no 'end_header'");
    const std::string_view keyword = take_word(*line);
    if (is_keyword(keyword, "end_header")) break;
    if (is_keyword(keyword, "format")) {
      header.byte_order = byte_order_named(text, take_word(*line));
      has_format = true;
    } else if (is_keyword(keyword, "element")) {
      header.elements.push_back(read_element(text, *line));
    } else if (is_keyword(keyword, "property")) {
      if (header.elements.empty()) text.fail("a property comes before any element");
      PlyElement& element = header.elements.back();
      element.properties.push_back(read_property(text, element, *line));
    }
  }
  if (!has_format) text.input().fail("its header has no 'format' line");
  for (const PlyElement& element : header.elements) {
    require_properties(text.input(), element);
    if (!element.is_vertex) continue;
    if (header.vertex_count != 0) text.input().fail("its header declares vertices twice");
    header.vertex_count = element.count;
  }
  return header;
}

}  // namespace abut::detail::io
