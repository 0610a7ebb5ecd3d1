#include <vector>

#include "io/mesh_builder.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

namespace {

struct Counts {
  std::int64_t vertices = 0;
  std::int64_t faces = 0;
};

// The keyword is optional, and the counts may follow it on its line, even without a space.
Counts read_header(TextReader& text) {
  std::string_view line = text.next_content().value_or("");
  std::string_view rest = line;
  if (const std::string_view first = take_word(rest); is_off_keyword(first)) {
    const std::size_t keyword = lower_case(first).find("off");
    if (first.substr(0, keyword).find_first_of("4n") != std::string_view::npos) {
      text.fail("{} is not three-dimensional OFF", shown(first));
    }
    line = trimmed(line.substr(keyword + 3));
    if (is_keyword(line, "binary")) text.fail("binary OFF is not read: save it as text");
    if (line.empty()) line = text.next_content().value_or("");
  }
  if (line.empty()) text.fail("it is truncated: it ends before the counts");
  return {.vertices = text.integer(take_word(line)), .faces = text.integer(take_word(line))};
}

std::string_view next_record(TextReader& text, std::int64_t held, std::int64_t declared,
                             std::string_view things) {
  const std::optional<std::string_view> line = text.next_content();
  if (!line) {
    text.input().fail("it is truncated: it declares {} {} and holds {}", declared, things, held);
  }
  return *line;
}

}  // namespace

bool is_off_keyword(std::string_view word) {
  const std::string lower = lower_case(word);
  const std::size_t keyword = lower.find_first_not_of("stcn4");
  return keyword != std::string::npos && lower.compare(keyword, 3, "off") == 0 &&
         lower.find_first_not_of("0123456789", keyword + 3) == std::string::npos;
}

MeshFile read_off(Input& input) {
  TextReader text(input);
  MeshBuilder mesh(input);
  const Counts counts = read_header(text);
  mesh.check_declared(counts.vertices, "vertices", max_vertices);
  mesh.check_declared(counts.faces, "faces", max_facets);

  for (std::int64_t i = 0; i < counts.vertices; ++i) {
    std::string_view line = next_record(text, i, counts.vertices, "vertices");
    mesh.add_vertex(text.take_point(line));
  }
  std::vector<std::uint32_t> corners;
  for (std::int64_t i = 0; i < counts.faces; ++i) {
    std::string_view line = next_record(text, i, counts.faces, "faces");
    const std::int64_t count = text.integer(take_word(line));
    if (count < 1) text.fail("a face has {} corners", count);
    corners.clear();
    while (std::ssize(corners) < count) {
      const std::int64_t index = text.integer(take_word(line));
      if (index < 0 || index >= counts.vertices) text.fail("{}", bad_index(index, counts.vertices));
      corners.push_back(static_cast<std::uint32_t>(index));
    }
    mesh.add_face(corners);
  }
  // A few programs list the edges, two vertices a line. Anything longer is an uncounted face.
  while (std::optional<std::string_view> line = text.next_content()) {
    take_word(*line);
    take_word(*line);
    if (!line->empty()) text.fail("it declares {} faces, and more data follows them", counts.faces);
  }
  return std::move(mesh).finish(MeshFormat::off);
}

}  // namespace abut::detail::io
