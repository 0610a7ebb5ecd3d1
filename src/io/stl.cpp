#include <utf8.h>

#include <algorithm>
#include <vector>

#include "io/binary.hpp"
#include "io/mesh_builder.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"
#include "math/checks.hpp"

namespace abut::detail::io {

namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

std::uint64_t declared_facets(std::string_view header) {
  return load<std::uint32_t>(header.data() + header_bytes - 4);
}

// Zeros or text, as programs and transfers leave behind the last facet. Round numbers are both.
bool is_padding(std::string_view bytes) {
  bytes.remove_prefix(std::min(bytes.find_first_not_of(padding_bytes), bytes.size()));
  return std::ranges::all_of(without_padding(bytes),
                             [](char c) { return is_space(c) || (c >= ' ' && c <= '~'); });
}

// A facet's last field was meant to count the bytes that follow it, and most files hold a colour
// there. Whether it does count them here, in these facets and nothing else.
bool has_counted_extras(std::string_view bytes, std::uint64_t declared) {
  for (; declared > 0 && bytes.size() >= facet_bytes; --declared) {
    const std::size_t size = facet_bytes + load<std::uint16_t>(bytes.data() + facet_bytes - 2);
    if (size > bytes.size()) return false;
    bytes.remove_prefix(size);
  }
  return declared == 0 && bytes.empty();
}

void add_binary_facet(const Input& input, const char* record, MeshBuilder& mesh) {
  Facet facet{};
  for (std::size_t i = 0; i < 3; ++i) {
    const char* xyz = record + 12 * (i + 1);
    const Vec3 point = {load<float>(xyz), load<float>(xyz + 4), load<float>(xyz + 8)};
    if (!is_coordinate(point)) {
      input.fail("facet {} has a coordinate that is not finite", mesh.facet_count());
    }
    facet[i] = mesh.shared_vertex(point);
  }
  mesh.add_face(facet);
}

[[noreturn]] void fail_truncated(const Input& input, std::uint64_t declared, std::uint64_t held) {
  input.fail("it is truncated: it declares {} facets and holds {}", declared, held);
}

bool has_added_returns(std::string_view bytes, std::uint64_t count) {
  std::uint64_t feeds = 0;
  for (auto at = bytes.find('\n'); at != bytes.npos; at = bytes.find('\n', at + 1), ++feeds) {
    if (at == 0 || bytes[at - 1] != '\r') return false;
  }
  return feeds == count;
}

// Saving as text puts a CR before every LF, or spells high bytes in UTF-8. That shifts the numbers,
// and in a small file the few bytes too many would pass for padding.
void refuse_shifted(Input& input, std::uint64_t declared, std::uint64_t surplus) {
  const std::string_view bytes = input.peek(std::size_t{1} << 20);
  const std::string_view facets = bytes.substr(0, declared * facet_bytes);
  const bool is_recoded =
      utf8::is_valid(bytes) && std::ranges::any_of(facets, [](unsigned char c) { return c > 127; });
  if (is_recoded || has_added_returns(bytes, surplus)) {
    input.fail("it is binary STL, and was damaged by being written or sent as text");
  }
  if (has_counted_extras(bytes, declared)) {
    input.fail("its facets have extra bytes after them: export it as plain binary STL");
  }
}

void read_counted_facets(Input& input, std::uint64_t declared, MeshBuilder& mesh) {
  while (mesh.facet_count() < declared) {
    const std::string_view ahead = input.peek(facet_bytes);
    if (ahead.size() < facet_bytes) fail_truncated(input, declared, mesh.facet_count());
    add_binary_facet(input, ahead.data(), mesh);
    input.skip(facet_bytes);
  }
  // To stop at a count that is too low would drop a part of the body unnoticed, and a byte more
  // in each facet would shift its numbers.
  constexpr std::size_t examined_bytes = 100 * facet_bytes;
  const std::string_view rest = input.peek(examined_bytes).substr(0, examined_bytes);
  if (rest.size() >= std::min<std::uint64_t>(facet_bytes, declared) && !is_padding(rest)) {
    input.fail("it declares {} facets, and more data follows them", declared);
  }
}

// A program that writes to a stream cannot go back to fill in the count.
void read_uncounted_facets(Input& input, MeshBuilder& mesh) {
  for (;; input.skip(facet_bytes)) {
    const std::string_view record = input.peek(facet_bytes).substr(0, facet_bytes);
    if (record.size() < facet_bytes) {
      if (is_padding(record)) return;
      input.fail("it is truncated: it ends inside facet {}", mesh.facet_count());
    }
    const bool is_zeros = record.find_first_not_of('\0') == std::string_view::npos;
    if (!is_zeros) add_binary_facet(input, record.data(), mesh);
  }
}

class TextStl {
 public:
  explicit TextStl(Input& input) : text_(input), mesh_(input) {}

  MeshFile read() && {
    while (std::optional<std::string_view> line = text_.next_line()) {
      for (std::string_view word; !(word = take_word(*line)).empty();) {
        in_facet_ ? read_in_facet(word, *line) : read_between_facets(word, *line);
      }
    }
    if (in_facet_) text_.fail("it is truncated: the file ends inside a facet");
    return std::move(mesh_).finish(MeshFormat::stl);
  }

 private:
  void read_between_facets(std::string_view word, std::string_view& rest) {
    if (is_keyword(word, "facet")) {
      in_facet_ = true;
      normal_words_ = 4;
      corners_.clear();
      return;
    }
    if (is_keyword(word, "solid")) {
      mesh_.start_part(rest);
    } else if (lower_case(word).starts_with("endsolid") || is_keyword(word, "end")) {
      mesh_.end_part();
    } else if (!is_keyword(word, "color") && !word.starts_with('#')) {
      text_.fail("{} stands where 'facet' or 'endsolid' should", shown(word));
    }
    rest = {};
  }

  void read_in_facet(std::string_view word, std::string_view& rest) {
    if (is_keyword(word, "vertex")) {
      normal_words_ = 0;
      corners_.push_back(mesh_.shared_vertex(text_.take_point(rest)));
    } else if (is_keyword(word, "endfacet") ||
               (is_keyword(word, "end") && is_keyword(take_word(rest), "facet"))) {
      if (corners_.size() < 3) text_.fail("the facet has only {} vertices", corners_.size());
      mesh_.add_face(corners_);
      in_facet_ = false;
    } else if (is_keyword(word, "outer") || is_keyword(word, "loop") ||
               is_keyword(word, "outerloop")) {
      if (!corners_.empty()) text_.fail("the facet has a second loop");
    } else if (word.starts_with('#')) {
      rest = {};
    } else if (!is_keyword(word, "endloop") && !is_keyword(word, "end") && normal_words_-- <= 0) {
      text_.fail("{} stands where 'vertex' or 'endfacet' should", shown(word));
    }
  }

  TextReader text_;
  MeshBuilder mesh_;
  bool in_facet_ = false;
  /// How many words may still pass unread: "normal" and its components, often not numbers at all.
  int normal_words_ = 0;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

bool has_binary_stl_size(Input& input) {
  const std::string_view header = input.peek(header_bytes);
  return header.size() >= header_bytes &&
         input.size() == header_bytes + facet_bytes * declared_facets(header);
}

MeshFile read_binary_stl(Input& input) {
  const std::string_view header = input.peek(header_bytes);
  if (header.size() < header_bytes) input.fail("it is truncated: it ends inside its header");
  const std::uint64_t declared = declared_facets(header);
  input.skip(header_bytes);

  MeshBuilder mesh(input);
  const std::optional<std::uint64_t> size = input.size();
  const std::uint64_t room = size ? (*size - header_bytes) / facet_bytes : declared;
  if (room < declared) fail_truncated(input, declared, room);
  mesh.check_declared(static_cast<std::int64_t>(declared > 0 ? declared : room), "facets",
                      max_facets);
  if (const std::uint64_t needed = header_bytes + facet_bytes * declared; size > needed) {
    refuse_shifted(input, declared, *size - needed);
  }
  declared > 0 ? read_counted_facets(input, declared, mesh) : read_uncounted_facets(input, mesh);
  return std::move(mesh).finish(MeshFormat::stl);
}

MeshFile read_text_stl(Input& input) { return TextStl(input).read(); }

}  // namespace abut::detail::io
