#include <array>
#include <cmath>
#include <vector>

#include "io/binary.hpp"
#include "io/mesh_builder.hpp"
#include "io/ply_header.hpp"
#include "io/readers.hpp"

namespace abut::detail::io {

namespace {

using Role = PlyProperty::Role;

[[noreturn]] void fail_short_element(const Input& input, const PlyElement& element,
                                     std::int64_t held) {
  input.fail("it is truncated: it declares {} {} and holds {}", element.count, element.things,
             held);
}

// The values of a text file: one record a line, or with `is_free`, lines that end anywhere.
class TextValues {
 public:
  TextValues(TextReader& text, bool is_free) : text_(text), words_(text), is_free_(is_free) {}

  // A record's own line can be left as soon as the mesh has what it needs.
  [[nodiscard]] bool reads_whole_records() const { return is_free_; }
  [[nodiscard]] std::optional<std::size_t> line() const { return text_.line_number(); }

  void start_record(const PlyElement& element, std::int64_t index) {
    if (!find_record()) fail_short_element(text_.input(), element, index);
  }
  double coordinate(PlyType /*type*/) { return text_.any_number(word()); }
  std::int64_t integer(PlyType /*type*/) { return text_.integer(word()); }
  void skip(PlyType /*type*/) { word(); }
  void finish() {
    if (find_record()) fail("more data follows what the header declares");
  }
  [[noreturn]] void fail(std::string_view cause) const { text_.fail("{}", cause); }

 private:
  bool find_record() { return is_free_ ? words_.find_word() : words_.next_line(); }

  std::string_view word() {
    const std::string_view next = words_.take(is_free_);
    if (next.empty()) fail("it has fewer values than the header declares");
    return next;
  }

  TextReader& text_;
  WordReader words_;
  bool is_free_;
};

class BinaryValues {
 public:
  BinaryValues(Input& input, std::endian order) : input_(input), order_(order) {}

  static bool reads_whole_records() { return true; }
  static std::optional<std::size_t> line() { return std::nullopt; }

  void start_record(const PlyElement& element, std::int64_t index) {
    element_ = &element;
    index_ = index;
  }
  double coordinate(PlyType type) { return next(type); }
  std::int64_t integer(PlyType type) {
    const double value = next(type);
    if (!(std::abs(value) <= 0x1p53) ||
        value != static_cast<double>(static_cast<std::int64_t>(value))) {
      fail(fmt::format("{} is no index or count", value));
    }
    return static_cast<std::int64_t>(value);
  }
  void skip(PlyType type) { next(type); }
  void finish() {
    // Less than the smallest face, or only zeros and spaces, is padding.
    const std::string_view rest = input_.peek(256).substr(0, 256);
    if (rest.size() > 3 && rest.find_first_not_of(std::string_view("\0 \r\n", 4)) != rest.npos) {
      input_.fail("more data follows what the header declares");
    }
  }
  [[noreturn]] void fail(std::string_view cause) const {
    input_.fail("at number {} of its {}: {}", index_, element_->things, cause);
  }

 private:
  template <class Number>
  double next_as() {
    const std::string_view ahead = input_.peek(sizeof(Number));
    if (ahead.size() < sizeof(Number)) fail_short_element(input_, *element_, index_);
    input_.skip(sizeof(Number));
    return static_cast<double>(load<Number>(ahead.data(), order_));
  }

  double next(PlyType type) {
    // In the order of PlyType.
    static constexpr std::array readers = {
        &BinaryValues::next_as<std::int8_t>,  &BinaryValues::next_as<std::uint8_t>,
        &BinaryValues::next_as<std::int16_t>, &BinaryValues::next_as<std::uint16_t>,
        &BinaryValues::next_as<std::int32_t>, &BinaryValues::next_as<std::uint32_t>,
        &BinaryValues::next_as<std::int64_t>, &BinaryValues::next_as<std::uint64_t>,
        &BinaryValues::next_as<float>,        &BinaryValues::next_as<double>};
    return (this->*readers[static_cast<std::size_t>(type)])();
  }

  Input& input_;
  std::endian order_;
  const PlyElement* element_ = nullptr;
  std::int64_t index_ = 0;
};

template <class Values>
class PlyBody {
 public:
  PlyBody(Values values, const PlyHeader& header, MeshBuilder& mesh)
      : values_(values), header_(header), mesh_(mesh) {}

  void read() {
    for (const PlyElement& element : header_.elements) {
      if (element.properties.empty()) continue;
      std::span<const PlyProperty> properties = element.properties;
      while (!values_.reads_whole_records() && !properties.empty() &&
             properties.back().role == Role::none) {
        properties = properties.first(properties.size() - 1);
      }
      for (std::int64_t i = 0; i < element.count; ++i) {
        values_.start_record(element, i);
        for (const PlyProperty& property : properties) read(property);
        if (element.is_vertex) mesh_.add_vertex({xyz_[0], xyz_[1], xyz_[2]}, values_.line());
      }
    }
    values_.finish();
  }

 private:
  void read(const PlyProperty& property) {
    if (!property.length_type) {
      if (property.role == Role::none) return values_.skip(property.type);
      xyz_[static_cast<std::size_t>(property.role)] = values_.coordinate(property.type);
      return;
    }
    const std::int64_t length = values_.integer(*property.length_type);
    if (length < 0) values_.fail(fmt::format("a list has {} entries", length));
    corners_.clear();
    for (std::int64_t i = 0; i < length; ++i) {
      if (property.role == Role::none) {
        values_.skip(property.type);
      } else if (property.role == Role::face) {
        add_corner(values_.integer(property.type));
      } else {
        extend_strip(values_.integer(property.type));
      }
    }
    if (property.role == Role::face) mesh_.add_face(corners_);
    if (property.role == Role::strips) mesh_.add_strip(corners_);
  }

  void add_corner(std::int64_t index) {
    if (index < 0 || index >= header_.vertex_count) {
      values_.fail(bad_index(index, header_.vertex_count));
    }
    corners_.push_back(static_cast<std::uint32_t>(index));
  }

  // -1 starts another strip.
  void extend_strip(std::int64_t index) {
    if (index != -1) return add_corner(index);
    mesh_.add_strip(corners_);
    corners_.clear();
  }

  Values values_;
  const PlyHeader& header_;
  MeshBuilder& mesh_;
  std::array<double, 3> xyz_{};
  std::vector<std::uint32_t> corners_;
};

template <bool needs_faces>
MeshFile read_ply_as(Input& input, int layout) {
  TextReader text(input);
  const PlyHeader header = read_ply_header(text);
  MeshBuilder mesh(input);
  for (const PlyElement& element : header.elements) {
    mesh.check_declared(element.count, element.things,
                        element.things == "faces" ? max_facets : max_vertices);
  }
  if (header.byte_order) {
    PlyBody(BinaryValues(input, *header.byte_order), header, mesh).read();
  } else {
    PlyBody(TextValues(text, layout > 0), header, mesh).read();
  }
  return needs_faces ? std::move(mesh).finish(MeshFormat::ply) : std::move(mesh).unchecked();
}

}  // namespace

MeshFile read_ply(Input& input) { return read_in_any_layout(input, 1, read_ply_as<true>); }

std::vector<Vec3> read_ply_points(Input& input) {
  return read_in_any_layout(input, 1, read_ply_as<false>).vertices;
}

}  // namespace abut::detail::io
