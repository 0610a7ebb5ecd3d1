#include <array>
#include <vector>

#include "io/readers.hpp"
#include "io/row.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

namespace {

using namespace std::string_view_literals;

constexpr std::size_t head_bytes = std::size_t{1} << 16;
constexpr std::string_view zip_signature = "PK\3\4";

struct Foreign {
  std::string_view start;
  std::string_view cause;
};

// What people take for a mesh or a table. `start` is in lower case.
constexpr std::array foreign_files = {
    Foreign{"version https://git-lfs",
            "a Git LFS pointer, not the file itself: run 'git lfs pull'"},
    Foreign{"<!doctype html", "an HTML page: the download may have failed"},
    Foreign{"<html", "an HTML page: the download may have failed"},
    Foreign{"\x1f\x8b\x08", "compressed with gzip: unpack it first"},
    Foreign{"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"},
    Foreign{"\xfd\x37zxz", "compressed with xz: unpack it first"},
    Foreign{"pk\3\4", "a ZIP archive or a workbook: unpack it, or save the sheet as CSV"},
    Foreign{"kaydara fbx", "an FBX scene: export it as glTF or OBJ"},
    Foreign{"; fbx", "an FBX scene: export it as glTF or OBJ"},
    Foreign{"\x89png", "a PNG image"},
    Foreign{"%pdf-", "a PDF document"},
};

std::string_view head_of(Input& input) { return input.peek(head_bytes).substr(0, head_bytes); }

// The first lines that hold more than a comment.
std::vector<std::string_view> first_lines(std::string_view head) {
  constexpr std::size_t enough = 50;
  std::vector<std::string_view> lines;
  while (!head.empty() && lines.size() < enough) {
    const std::size_t end = std::min(head.find_first_of("\r\n"), head.size() - 1) + 1;
    const std::string_view line = trimmed(without_comment(head.substr(0, end)));
    if (!line.empty()) lines.push_back(line);
    head.remove_prefix(end);
  }
  return lines;
}

std::string_view first_word(std::string_view line) { return take_word(line); }

bool is_binary(std::string_view head) {
  // Zeros at the very end may pad a text file.
  const std::string_view start = head.substr(0, 1024);
  const std::size_t end = start.find_last_not_of(padding_bytes);
  if (end == std::string_view::npos) return start.find('\0') != std::string_view::npos;
  return std::any_of(start.begin(), start.begin() + end, [](unsigned char c) { return c < '\t'; });
}

bool is_binary_gltf(std::string_view head) {
  return head.starts_with("glTF\1\0"sv) || head.starts_with("glTF\2\0"sv);
}

// A binary header may start with "solid" or "ply" too, so the second line must agree.
std::optional<Content> by_keyword(const std::vector<std::string_view>& lines) {
  if (lines.size() < 2) return std::nullopt;
  const std::string_view first = first_word(lines[0]);
  const std::string_view second = first_word(lines[1]);
  if (is_keyword(first, "solid") && is_among(second, "facet endsolid")) return Content::text_stl;
  const auto is_format = [](std::string_view line) {
    return is_keyword(first_word(line), "format");
  };
  if (is_keyword(lines[0], "ply") && std::any_of(lines.begin(), lines.end(), is_format)) {
    return Content::ply;
  }
  if (is_off_keyword(first) && contains(lines[0], "BINARY")) return Content::off;
  return std::nullopt;
}

bool has_json_key(std::string_view head, std::string_view quoted) {
  for (auto at = head.find(quoted); at != std::string_view::npos; at = head.find(quoted, at + 1)) {
    if (trimmed(head.substr(at + quoted.size())).starts_with(':')) return true;
  }
  return false;
}

std::optional<Content> by_first_word(std::string_view head, std::string_view first) {
  if (is_among(first, "solid facet")) return Content::text_stl;
  if (is_keyword(first, "ply")) return Content::ply;
  if (is_off_keyword(first)) return Content::off;
  if (first.starts_with('<') && (contains(head, "<COLLADA") || contains(head, ":COLLADA")))
    return Content::collada;
  if (first.starts_with('{')) {
    for (const auto key : {"\"asset\""sv, "\"accessors\""sv, "\"buffers\""sv, "\"nodes\""sv}) {
      if (has_json_key(head, key)) return Content::gltf;
    }
  }
  const bool may_be_json = first.starts_with('{') || first.starts_with('/');
  if (may_be_json && has_json_key(head, "\"bodies\"")) return Content::scene;
  return std::nullopt;
}

// As the header of a curve does, whatever other columns it has.
bool names_plane_axes(std::string_view line) {
  const Row row = split_row(line);
  const auto has = [&](std::string_view names) {
    return std::ranges::any_of(row.cells,
                               [&](std::string_view cell) { return is_among(cell, names); });
  };
  return has("x u") && has("y v") && !has("z");
}

// OBJ and curves have no signature, and may start with a title or an unknown statement.
std::optional<Content> by_statements(const std::vector<std::string_view>& lines) {
  for (std::string_view line : lines) {
    if (names_plane_axes(line)) return Content::curve;
    const std::size_t numbers = count_numbers(line);
    if (numbers > 0) return numbers == 2 ? std::optional(Content::curve) : std::nullopt;
    const std::string_view keyword = take_word(line);
    if (is_among(keyword, "mtllib usemtl") ||
        (is_among(keyword, "v vn vt f") && parse_number(take_word(line)))) {
      return Content::obj;
    }
  }
  return std::nullopt;
}

// Where the start says nothing, the reader that the name suggests gives the best message.
std::optional<Content> by_extension(std::string_view extension) {
  if (extension == ".stl") return Content::text_stl;
  if (extension == ".obj") return Content::obj;
  if (extension == ".off") return Content::off;
  if (extension == ".gltf") return Content::gltf;
  if (extension == ".dae") return Content::collada;
  if (is_among(extension, ".txt .csv .tsv .dat")) return Content::curve;
  return std::nullopt;
}

// Binary STL has no signature. It is what remains, if anything speaks for it.
Content binary_content(Input& input) {
  const std::string_view head = head_of(input);
  if (head.find_first_not_of('\0') == std::string_view::npos) input.fail("it holds only zeros");
  constexpr std::size_t top_byte_of_count = 83;
  const bool has_likely_count = head.size() > top_byte_of_count && head[top_byte_of_count] == 0;
  const std::string extension = input.extension();
  if (extension == ".stl" || head.starts_with("solid") ||
      (has_likely_count && (extension.empty() || input.size().value_or(0) % 50 == 34))) {
    return Content::binary_stl;
  }
  input.fail("it holds binary data, and is not binary STL, PLY, glTF or 3MF");
}

void refuse_foreign(Input& input) {
  const std::string start = lower_case(trimmed(head_of(input)).substr(0, 32));
  if (const std::optional<CadKind> kind = detect_cad(input)) {
    constexpr std::array names = {"a STEP model", "an IGES model", "an IFC model of a building"};
    input.fail(
        "it is {}, which is read only as a mesh or an assembly, from a file and not a pipe, "
        "and in plain ASCII or UTF-8 without a byte order mark",
        names.at(static_cast<std::size_t>(*kind)));
  }
  for (const Foreign& foreign : foreign_files) {
    if (start.starts_with(foreign.start)) input.fail("it is {}", foreign.cause);
  }
}

}  // namespace

std::optional<CadKind> detect_cad(Input& input) {
  std::string_view head = head_of(input);
  // Each line of IGES ends with its section's letter, in column 73, and its number.
  const std::string_view line = head.substr(0, std::min<std::size_t>(head.find('\n'), 80));
  if (line.size() == 80 && (line.ends_with("S0000001") || line.ends_with("S      1")))
    return CadKind::iges;
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  while (trimmed(head).starts_with("/*") && contains(head, "*/"))
    head.remove_prefix(head.find("*/") + 2);
  if (!lower_case(trimmed(head).substr(0, 12)).starts_with("iso-10303-21")) return std::nullopt;
  // IFC is written in the syntax of STEP, and names its schema in the header.
  head.remove_prefix(std::min(head.find("FILE_SCHEMA"), head.size()));
  return contains(head.substr(0, head.find(';')), "'IFC") ? CadKind::ifc : CadKind::step;
}

void require_text(Input& input) {
  input.decode_text();
  refuse_foreign(input);
  if (is_binary(head_of(input))) input.fail("it holds binary data, not a table of numbers");
}

Content detect(Input& input) {
  if (has_binary_stl_size(input)) return Content::binary_stl;
  if (is_binary_gltf(head_of(input))) return Content::gltf;
  if (const std::string_view head = head_of(input); head.starts_with(zip_signature)) {
    if (input.extension() == ".3mf" || contains(head, "3D/")) return Content::three_mf;
    if (input.extension() == ".zae" || contains(head, ".dae")) return Content::collada;
  }
  input.decode_text();
  refuse_foreign(input);

  const std::string_view head = head_of(input);
  const std::vector<std::string_view> lines = first_lines(head);
  std::optional<Content> content = by_keyword(lines);
  if (!content && is_binary(head)) return binary_content(input);
  if (lines.empty() && head.size() < head_bytes) input.fail("it has only blank lines and comments");
  if (!content && !lines.empty()) content = by_first_word(head, first_word(lines[0]));
  if (!content && input.extension() == ".json") content = Content::scene;
  if (!content) content = by_statements(lines);
  if (!content) content = by_extension(input.extension());
  if (!content) {
    input.fail(
        "it is neither a mesh (STL, OBJ, PLY, OFF, COLLADA, glTF, 3MF, STEP, IGES, IFC) nor a "
        "curve");
  }
  return *content;
}

}  // namespace abut::detail::io
