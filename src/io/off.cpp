#include <array>
#include <vector>

#include "io/mesh_builder.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"
#include "math/vec.hpp"

namespace abut::detail::io {

namespace {

enum OffLayout : std::uint8_t { record_a_line, free_vertices, all_free };

class Off {
 public:
  Off(Input& input, int layout) : text_(input), words_(text_), mesh_(input), layout_(layout) {}

  MeshFile read() && {
    read_header();
    for (std::int64_t i = 0; i < vertices_; ++i) {
      start_record(layout_ >= free_vertices, i, vertices_, "vertices");
      read_vertex();
    }
    for (std::int64_t i = 0; i < faces_; ++i) {
      start_record(layout_ >= (i == 0 ? free_vertices : all_free), i, faces_, "faces");
      read_face();
    }
    // A few programs list the edges, two vertices a line. Anything longer is an uncounted face.
    while (layout_ == all_free ? words_.find_word() : words_.next_line()) {
      words_.take(false);
      words_.take(false);
      if (layout_ != record_a_line || !words_.take(false).empty()) {
        text_.fail("it declares {} faces, and more data follows them", faces_);
      }
    }
    return std::move(mesh_).finish(MeshFormat::off);
  }

 private:
  std::int64_t header_number() {
    if (!words_.find_word()) text_.fail("it is truncated: it ends before the counts");
    return text_.integer(words_.take(true));
  }

  // The keyword is optional, and the counts may follow it on its line, even without a space.
  void read_header() {
    const std::string first(words_.take(true));
    const std::size_t keyword = is_off_keyword(first) ? lower_case(first).find("off") : first.npos;
    words_.put_back(keyword == first.npos ? first.size() : first.size() - keyword - 3);
    const std::string prefix = keyword == first.npos ? "" : first.substr(0, keyword);
    const std::string_view next = words_.take(false);
    if (is_keyword(next, "binary")) text_.fail("binary OFF is not read: save it as text");
    words_.put_back(next.size());

    if (prefix.ends_with('n')) dimension_ = header_number();
    if (dimension_ != 2 && dimension_ != 3)
      text_.fail("its vertices have {} dimensions", dimension_);
    is_homogeneous_ = contains(prefix, "4");
    extras_ = (contains(prefix, "N") ? 3 : 0) + (contains(prefix, "C") ? 4 : 0) +
              (contains(prefix, "ST") ? 2 : 0);
    vertices_ = header_number();
    faces_ = header_number();
    words_.take(layout_ == all_free);
    mesh_.check_declared(vertices_, "vertices", max_vertices);
    mesh_.check_declared(faces_, "faces", max_facets);
  }

  void start_record(bool is_free, std::int64_t held, std::int64_t declared,
                    std::string_view things) {
    if (is_free ? words_.find_word() : words_.next_line()) return;
    text_.input().fail("it is truncated: it declares {} {} and holds {}", declared, things, held);
  }

  void read_vertex() {
    const bool is_free = layout_ >= free_vertices;
    const std::int64_t count = dimension_ + (is_homogeneous_ ? 1 : 0);
    std::array<double, 4> values{};
    for (std::int64_t i = 0; i < count; ++i) {
      const std::string_view word = words_.take(is_free);
      if (word.empty()) text_.fail("a vertex needs {} coordinates, and this one has {}", count, i);
      values[i] = text_.any_number(word);
    }
    const Vec3 point = {values[0], values[1], dimension_ == 3 ? values[2] : 0};
    mesh_.add_vertex(is_homogeneous_ ? point / values[dimension_] : point, text_.line_number());
    for (int i = 0; i < extras_ && is_free; ++i) words_.take(true);
  }

  // A colour may follow the corners, to the end of the line.
  void read_face() {
    const bool is_free = layout_ == all_free;
    const std::int64_t count = text_.integer(words_.take(is_free));
    if (count < (layout_ == record_a_line ? 1 : 3)) text_.fail("a face has {} corners", count);
    corners_.clear();
    while (std::ssize(corners_) < count) {
      const std::int64_t index = text_.integer(words_.take(is_free));
      if (index < 0 || index >= vertices_) text_.fail("{}", bad_index(index, vertices_));
      corners_.push_back(static_cast<std::uint32_t>(index));
    }
    mesh_.add_face(corners_);
  }

  TextReader text_;
  WordReader words_;
  MeshBuilder mesh_;
  int layout_;
  std::int64_t dimension_ = 3;
  bool is_homogeneous_ = false;
  /// The numbers of a vertex's normal, colour and texture coordinates.
  int extras_ = 0;
  std::int64_t vertices_ = 0;
  std::int64_t faces_ = 0;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

bool is_off_keyword(std::string_view word) {
  const std::string lower = lower_case(word);
  const std::size_t keyword = lower.find_first_not_of("stcn4");
  return keyword != std::string::npos && lower.compare(keyword, 3, "off") == 0 &&
         lower.find_first_not_of("0123456789", keyword + 3) == std::string::npos;
}

MeshFile read_off(Input& input) {
  return read_in_any_layout(input, all_free,
                            [](Input& from, int layout) { return Off(from, layout).read(); });
}

}  // namespace abut::detail::io
