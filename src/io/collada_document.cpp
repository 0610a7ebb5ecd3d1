#include "io/collada_document.hpp"

#include <cmath>
#include <numbers>
#include <type_traits>

#include "io/text.hpp"
#include "math/checks.hpp"

namespace abut::detail::io {

namespace {

// The cosine and the sine, exact at each quarter turn.
Vec2 direction_at(double degrees) {
  int quarters = 0;
  const double rest = std::remquo(degrees, 90, &quarters);
  Vec2 turned = Pose2({}, rest * (std::numbers::pi / 180)).direction();
  for (quarters &= 3; quarters > 0; --quarters) turned = {-turned.y, turned.x};
  return turned;
}

// The linear map that takes each vector to `image(vector)`.
template <class Image>
Affine linear_map(const Image& image) {
  return {transposed({image(Vec3{1, 0, 0}), image(Vec3{0, 1, 0}), image(Vec3{0, 0, 1})})};
}

Affine turn_about(const Vec3& direction, double degrees) {
  if (degrees == 0 || direction == Vec3{}) return {};
  const Vec3 axis = normalized(direction);
  const Vec2 turn = direction_at(degrees);
  return linear_map([&](const Vec3& v) {
    const Vec3 along = dot(axis, v) * axis;
    return along + turn.x * (v - along) + turn.y * cross(axis, v);
  });
}

// Points slide along `slide`, so far that `turned` turns toward it by the angle.
Affine skew_by(double degrees, const Vec3& turned, const Vec3& slide) {
  const Vec3 along = normalized(slide);
  const Vec3 normal = normalized(across(turned, along));
  const Vec2 before = {dot(turned, normal), dot(turned, along)};
  const Vec2 turn = direction_at(degrees);
  const Vec2 after = {before.x * turn.x - before.y * turn.y, before.x * turn.y + before.y * turn.x};
  const double slope = after.y / after.x - before.y / before.x;
  return linear_map([&](const Vec3& v) { return v + slope * dot(v, normal) * along; });
}

Affine look_at(const Vec3& eye, const Vec3& interest, const Vec3& up) {
  const Vec3 back = normalized(eye - interest);
  const Vec3 right = normalized(cross(up, back));
  return {transposed({right, cross(back, right), back}), eye};
}

template <class Visit>
struct ElementWalker : pugi::xml_tree_walker {
  explicit ElementWalker(const Visit& each) : visit(each) {}
  bool for_each(Element& element) override {
    visit(element, static_cast<std::size_t>(depth()));
    return true;
  }
  const Visit& visit;
};

}  // namespace

ColladaDocument::ColladaDocument(Sources& sources, std::string bytes, std::string name)
    : Xml(sources, std::move(bytes), std::move(name)), sources_(sources) {
  if (std::string_view(root().name()) != "COLLADA") fail(root(), "it is XML, but not COLLADA");
  const auto note = [&](Element element, std::size_t depth) {
    constexpr std::size_t around_nodes = 16;
    if (depth > max_scene_depth + around_nodes) {
      fail(element, "its nodes are more than {} deep", max_scene_depth);
    }
    const std::string_view kind = element.name();
    if (const pugi::xml_attribute id = element.attribute("id"))
      by_id_.try_emplace({kind, id.value()}, element);
    // Some exporters refer to a node by its name.
    if (kind == "node") by_id_.try_emplace({"name", element.attribute("name").value()}, element);
    if (kind == "asset") frames_[element.parent()] = with_asset(frame_of(element), element);
  };
  ElementWalker walker(note);
  root().traverse(walker);
}

Element ColladaDocument::find(std::string_view kinds, std::string_view id) const {
  const std::string decoded = percent_decoded(id);
  while (!kinds.empty()) {
    const std::string_view kind = take_word(kinds);
    for (const std::string_view spelling : {id, std::string_view(decoded)}) {
      if (const auto found = by_id_.find({kind, spelling}); found != by_id_.end())
        return found->second;
    }
  }
  return {};
}

template <class Number>
std::vector<Number> ColladaDocument::list(Element element) const {
  std::vector<Number> numbers;
  // A comment cuts the text in two.
  for (const Element piece : element.children()) {
    std::string_view text = piece.value();
    // Several meshes may read one array. A number takes two characters or more.
    sources_.spend(text.size() + 1, sizeof(Number) / 2);
    for (std::string_view word; !(word = take_word(text)).empty();) {
      if constexpr (std::is_integral_v<Number>) {
        const std::optional<std::int64_t> index = parse_integer(word);
        if (!index || !std::in_range<Number>(*index))
          fail(element, "{} is no index or count", shown(word));
        numbers.push_back(static_cast<Number>(*index));
      } else {
        const std::optional<double> value = parse_number(word);
        if (!value) fail(element, "{} is not a number", shown(word));
        numbers.push_back(*value);
      }
    }
  }
  return numbers;
}

template std::vector<double> ColladaDocument::list(Element) const;
template std::vector<std::uint32_t> ColladaDocument::list(Element) const;

std::vector<double> ColladaDocument::numbers(Element element, std::size_t count) const {
  std::vector<double> values = list<double>(element);
  if (values.size() != count)
    fail(element, "<{}> has {} numbers, and needs {}", element.name(), values.size(), count);
  for (const double value : values) {
    if (!is_coordinate(value))
      fail(element, "{} is not finite, or is beyond {}", value, max_coordinate);
  }
  return values;
}

std::uint32_t ColladaDocument::whole(Element element, const char* attribute,
                                     std::uint32_t absent) const {
  const std::string_view word = trimmed(element.attribute(attribute).value());
  if (word.empty()) return absent;
  const std::optional<std::int64_t> value = parse_integer(word);
  if (!value || !std::in_range<std::uint32_t>(*value))
    fail(element, "{} is no {}", shown(word), attribute);
  return static_cast<std::uint32_t>(*value);
}

// Some exporters give the same ids to the sources of every mesh, so those in `near` come first.
Element ColladaDocument::target(Element reference, std::string_view kinds, Element near) const {
  std::string_view id = trimmed(reference.attribute("source").value());
  id.remove_prefix(id.starts_with('#') ? 1 : 0);
  for (const Element child : near.children()) {
    sources_.spend(1, sizeof(Element));
    if (child.attribute("id").value() == id && is_among(child.name(), kinds)) return child;
  }
  const Element found = find(kinds, id);
  if (!found) fail(reference, "the data {} is used, and does not exist", shown(id));
  return found;
}

Element ColladaDocument::source(Element parent, const char* semantic) const {
  const Element input = parent.find_child_by_attribute("input", "semantic", semantic);
  return input ? target(input, "source", parent.parent()) : input;
}

std::vector<double> ColladaDocument::records(Element source, std::size_t width) const {
  const Element accessor = source.child("technique_common").child("accessor");
  if (!accessor) fail(source, "the source has no <accessor>");
  std::vector<double> array = list<double>(target(accessor, "float_array int_array", source));
  // Parameters count in their order, whatever their names. One without a name is passed over.
  std::vector<std::size_t> columns;
  std::size_t params = 0;
  for (const Element param : accessor.children("param")) {
    if (*param.attribute("name").value() != '\0' && columns.size() < width)
      columns.push_back(params);
    ++params;
  }
  const std::size_t stride =
      whole(accessor, "stride", static_cast<std::uint32_t>(std::max<std::size_t>(params, 1)));
  if (columns.empty()) {
    while (columns.size() < std::min(width, stride)) columns.push_back(columns.size());
  }
  const std::size_t offset = whole(accessor, "offset", 0);
  const std::size_t count = whole(accessor, "count", 0);
  if (columns.empty() || columns.back() >= stride)
    fail(accessor, "the stride {} is too short", stride);
  if (count > 0 && offset + (count - 1) * stride + columns.back() >= array.size()) {
    fail(accessor, "it declares {} records, more than its {} numbers hold", count, array.size());
  }
  sources_.spend(count + params, width * sizeof(double));
  std::vector<double> values(count * width);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < columns.size(); ++k)
      values[i * width + k] = array[offset + i * stride + columns[k]];
  }
  return values;
}

Affine ColladaDocument::matrix(Element element) const {
  const std::vector<double> m = numbers(element, 16);
  if (!is_affine_row(vector_at(m, 12), m[15])) {
    fail(element, "the matrix is not affine: it may be listed by columns, not by rows");
  }
  return {{vector_at(m, 0), vector_at(m, 4), vector_at(m, 8)}, {m[3], m[7], m[11]}};
}

Affine ColladaDocument::transform_of(Element node) const {
  Affine product;
  for (const Element step : node.children()) {
    const std::string_view kind = step.name();
    if (kind == "matrix") {
      product = product * matrix(step);
    } else if (kind == "translate") {
      product = product * Affine{.offset = vector_at(numbers(step, 3), 0)};
    } else if (kind == "scale") {
      product = product * Affine::scaling(vector_at(numbers(step, 3), 0));
    } else if (kind == "rotate") {
      const std::vector<double> n = numbers(step, 4);
      product = product * turn_about(vector_at(n, 0), n[3]);
    } else if (kind == "skew") {
      const std::vector<double> n = numbers(step, 7);
      if (n[0] != 0) product = product * skew_by(n[0], vector_at(n, 1), vector_at(n, 4));
    } else if (kind == "lookat") {
      const std::vector<double> n = numbers(step, 9);
      product = product * look_at(vector_at(n, 0), vector_at(n, 3), vector_at(n, 6));
    }
  }
  return product;
}

ColladaDocument::Frame ColladaDocument::frame_of(Element element) const {
  for (; element; element = element.parent()) {
    sources_.spend(1, sizeof(Element));
    if (const auto found = frames_.find(element); found != frames_.end()) return found->second;
  }
  return {};
}

ColladaDocument::Frame ColladaDocument::with_asset(Frame frame, Element asset) const {
  if (const Element unit = asset.child("unit")) {
    const std::string_view word = trimmed(unit.attribute("meter").as_string("1"));
    frame.metres_per_unit = parse_number(word).value_or(0);
    if (!(frame.metres_per_unit > 0 && is_coordinate(frame.metres_per_unit))) {
      fail(unit, "{} is no length of a unit", shown(word));
    }
  }
  const std::string_view up = trimmed(asset.child_value("up_axis"));
  if (is_keyword(up, "x_up")) frame.axes = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
  if (is_keyword(up, "y_up")) frame.axes = Frame{}.axes;
  if (is_keyword(up, "z_up")) frame.axes = {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
  return frame;
}

}  // namespace abut::detail::io
