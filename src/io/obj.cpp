#include <string>
#include <vector>

#include "io/mesh_builder.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

namespace {

class Obj {
 public:
  explicit Obj(Input& input) : text_(input), mesh_(input) {}

  MeshFile read() && {
    while (const std::optional<std::string_view> statement = next_statement()) read(*statement);
    if (highest_index_ > static_cast<std::int64_t>(mesh_.vertex_count())) {
      text_.input().fail_at(highest_index_line_, fmt::format("vertex {} is used, and there are {}",
                                                             highest_index_, mesh_.vertex_count()));
    }
    return std::move(mesh_).finish(MeshFormat::obj);
  }

 private:
  // A backslash continues a line, except at the end of a comment or of a material's path.
  std::optional<std::string_view> next_statement() {
    std::optional<std::string_view> line = text_.next_line();
    const auto continues = [&] {
      return line && trimmed(*line).ends_with('\\') && !contains(*line, "#");
    };
    if (!continues() || contains(*line, "mtl")) return line;
    joined_.clear();
    for (; continues(); line = text_.next_line()) {
      joined_.append(line->substr(0, line->rfind('\\'))).push_back(' ');
      if (joined_.size() > max_line_bytes) {
        text_.fail("it is continued beyond the limit of {} MiB", max_line_bytes >> 20);
      }
    }
    return joined_.append(line.value_or(""));
  }

  void read(std::string_view rest) {
    const std::string_view keyword = take_word(rest);
    if (keyword.empty() || keyword.front() == '#') return;
    if (is_keyword(keyword, "v")) {
      rest = without_comment(rest);
      mesh_.add_vertex(text_.take_point(rest, &TextReader::any_number), text_.line_number());
    } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
      read_face(without_comment(rest));
    } else if (is_keyword(keyword, "o")) {
      object_ = name_in(rest);
      mesh_.start_part(object_);
    } else if (is_keyword(keyword, "g")) {
      start_group(name_in(rest));
    } else if (is_keyword(keyword, "vn") || is_keyword(keyword, "vt")) {
      return;
    } else if (is_among(keyword, "surf bzp bsp cdp")) {
      text_.fail("it has a free-form surface: export the model as polygons");
    } else if (is_keyword(keyword, "call")) {
      text_.fail("it calls another file, which is not read: export the model as one file");
    } else if (!is_other_keyword(keyword)) {
      text_.fail("{} is no OBJ statement", shown(keyword));
    }
  }

  // Programs add statements of their own. But "v1" or "f1" is a lost space, and hides geometry.
  static bool is_other_keyword(std::string_view word) {
    const auto is_part = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
    return is_letter(word[0]) && (word.size() == 1 || !is_digit(word[1])) &&
           std::all_of(word.begin(), word.end(), is_part);
  }

  // Names such as "Body#1" are common.
  static std::string_view name_in(std::string_view rest) {
    return trimmed(rest.substr(0, rest.find(" #"))).substr(0, max_name_bytes);
  }

  void start_group(std::string_view group) {
    if (group.empty() || group == "default" || group == object_) return mesh_.start_part(object_);
    mesh_.start_part(object_.empty() ? std::string(group) : fmt::format("{}/{}", object_, group));
  }

  void read_face(std::string_view rest) {
    corners_.clear();
    for (std::string_view word; !(word = take_word(rest)).empty();) {
      const std::size_t slash = word.find('/');
      corners_.push_back(vertex_at(text_.integer(slash == 0 ? word : word.substr(0, slash))));
    }
    // Elsewhere a face of two corners is how some programs write a loose edge.
    if (corners_.size() < 3 && text_.line_is_unfinished()) {
      text_.fail("it is truncated: the file ends inside a face");
    }
    if (corners_.size() < 2)
      text_.fail("a face needs 3 corners, and this one has {}", corners_.size());
    mesh_.add_face(corners_);
  }

  std::uint32_t vertex_at(std::int64_t index) {
    const auto count = static_cast<std::int64_t>(mesh_.vertex_count());
    if (index == 0) text_.fail("index 0 is used, and OBJ counts from 1");
    if (index < -count) text_.fail("vertex {} is used, and there are {} so far", index, count);
    if (index > highest_index_) {
      highest_index_ = index;
      highest_index_line_ = text_.line_number();
    }
    return static_cast<std::uint32_t>(index < 0 ? count + index : index - 1);
  }

  TextReader text_;
  MeshBuilder mesh_;
  std::string joined_;
  std::string object_;
  std::vector<std::uint32_t> corners_;
  // A face may come before its vertices, so indices are checked at the end.
  std::int64_t highest_index_ = 0;
  std::size_t highest_index_line_ = 0;
};

}  // namespace

MeshFile read_obj(Input& input) { return Obj(input).read(); }

}  // namespace abut::detail::io
