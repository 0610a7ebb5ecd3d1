// 3MF: the core, the production extension, and what slicers add about an object's volumes.

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "io/readers.hpp"
#include "io/scene_graph.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"

namespace abut::detail::io {

namespace {

using ElementsById = std::map<std::string_view, Element>;

std::string_view value_of(Element element, const char* attribute) {
  return trimmed(element.attribute(attribute).value());
}

// Quick if the attributes come in this order.
std::array<std::string_view, 3> values_of(Element element,
                                          const std::array<const char*, 3>& names) {
  std::array<std::string_view, 3> values;
  pugi::xml_attribute next;
  for (std::size_t i = 0; i < 3; ++i)
    values[i] = trimmed(element.attribute(names[i], next).value());
  return values;
}

/// One model file of the package.
class ModelPart : public Xml {
 public:
  ModelPart(Sources& sources, const std::string& name) : Xml(sources, sources.read(name), name) {
    if (std::string_view(root().name()) != "model") fail(root(), "it is no 3D model");
    refuse_extensions();
    for (const Element object : root().child("resources").children("object")) {
      const std::string_view id = value_of(object, "id");
      if (!objects_.emplace(id, object).second)
        fail(object, "{} is the id of two objects", shown(id));
    }
    metres_per_unit_ = read_unit();
  }

  [[nodiscard]] double metres_per_unit() const { return metres_per_unit_; }

  /// Null if there is none.
  [[nodiscard]] Element object(std::string_view id) const {
    const auto found = objects_.find(id);
    return found == objects_.end() ? Element() : found->second;
  }

  [[nodiscard]] double number(Element element, std::string_view word) const {
    const std::optional<double> value = parse_number(word);
    if (!value || word.find(',') != std::string_view::npos) {
      fail(element, "{} is not a number{}, in <{}>", shown(word),
           value ? " of 3MF, which has decimal points" : "", element.name());
    }
    return *value;
  }

  [[nodiscard]] std::size_t index(Element element, std::string_view word, std::size_t count) const {
    const std::optional<std::int64_t> value = parse_integer(word);
    if (!value) fail(element, "{} is not a whole number, in <{}>", shown(word), element.name());
    if (*value < 0 || std::cmp_greater_equal(*value, count)) {
      fail(element, "{}", bad_index(*value, static_cast<std::int64_t>(count)));
    }
    return static_cast<std::size_t>(*value);
  }

  [[nodiscard]] Affine transform(Element element) const {
    std::string_view text = value_of(element, "transform");
    if (text.empty()) return {};
    std::vector<double> numbers;
    while (!text.empty() && numbers.size() <= 12)
      numbers.push_back(number(element, take_word(text)));
    if (numbers.size() != 12)
      fail(element, "the transform of <{}> is not 12 numbers", element.name());
    return Affine::from_columns(numbers, 3);
  }

 private:
  void refuse_extensions() const {
    std::map<std::string_view, std::string_view> spaces;
    for (const pugi::xml_attribute attribute : root().attributes()) {
      const std::string_view name = attribute.name();
      if (name.starts_with("xmlns:")) spaces.emplace(local_name(name), attribute.value());
    }
    for (std::string_view prefixes = value_of(root(), "requiredextensions"); !prefixes.empty();) {
      const std::string_view prefix = take_word(prefixes);
      // As in "http://schemas.microsoft.com/3dmanufacturing/production/2015/06".
      std::string_view name = spaces.emplace(prefix, prefix).first->second;
      constexpr std::string_view family = "/3dmanufacturing/";
      name = name.substr(0, max_name_bytes);
      if (contains(name, family)) {
        name.remove_prefix(name.find(family) + family.size());
        name = name.substr(0, name.find('/'));
      }
      if (is_among(name, "core production material trianglesets")) continue;
      fail(root(), "it needs the extension {}, which is not read: export it as a plain mesh",
           shown(name));
    }
  }

  [[nodiscard]] double read_unit() const {
    constexpr std::array<std::pair<std::string_view, double>, 7> units = {{{"", 1e-3},
                                                                           {"micron", 1e-6},
                                                                           {"millimeter", 1e-3},
                                                                           {"centimeter", 1e-2},
                                                                           {"inch", 0.0254},
                                                                           {"foot", 0.3048},
                                                                           {"meter", 1}}};
    const std::string_view unit = value_of(root(), "unit");
    for (const auto& [name, metres] : units) {
      if (is_keyword(unit, name)) return metres;
    }
    fail(root(), "{} is not a unit of 3MF", shown(unit));
  }

  ElementsById objects_;
  double metres_per_unit_ = 0;
};

/// What PrusaSlicer, Bambu Studio and their kin note beside the model. An object has volumes, each
/// a run of its triangles or one of its components, and some of them only steer the slicer.
class SlicerNotes {
 public:
  explicit SlicerNotes(Sources& sources) {
    for (const char* name : {"metadata/slic3r_pe_model.config", "metadata/model_settings.config"}) {
      if (xml_ || !sources.members().contains(name)) continue;
      xml_ = std::make_unique<Xml>(sources, sources.read(name), name);
      for (const Element object : xml_->root().children("object")) {
        objects_.emplace(value_of(object, "id"), object);
      }
    }
  }

  /// Null if there is no note.
  [[nodiscard]] Element about(std::string_view id) const {
    const auto found = objects_.find(id);
    return found == objects_.end() ? Element() : found->second;
  }

  static std::string_view setting(Element note, const char* key) {
    return value_of(note.find_child_by_attribute("metadata", "key", key), "value");
  }

  [[nodiscard]] bool is_material(Element volume) const {
    std::string_view kind = value_of(volume, "subtype");
    if (kind.empty()) kind = setting(volume, "volume_type");
    if (is_among(kind, "negativevolume negative_part")) {
      fail(volume, "a negative volume cuts the model, and is not read: export the result as STL");
    }
    return setting(volume, "modifier") != "1" &&
           !is_among(kind,
                     "parametermodifier supportblocker supportenforcer "
                     "modifier_part support_blocker support_enforcer");
  }

  [[noreturn]] void fail(Element note, std::string_view cause) const {
    xml_->fail(note, "{}", cause);
  }

 private:
  std::unique_ptr<Xml> xml_;
  ElementsById objects_;
};

class ThreeMf {
 public:
  ThreeMf(Input& input, const Reach& reach) : sources_(input, reach), graph_(sources_) {
    sources_.open_archive(sources_.take_input());
  }

  MeshFile read() && {
    root_ = &model(root_name());
    const SlicerNotes notes(sources_);
    MeshFile file = std::move(graph_).read(
        {root_, root_->root().child("build")}, MeshFormat::three_mf, [&](const Key& key) {
          if (std::string_view(key.element.name()) == "mesh") return read_volume(key);
          if (!key.volume) return read_object(key, notes);
          return SceneNode{.name = std::string(SlicerNotes::setting(key.volume, "name")),
                           .children = {graph_.use({key.model, key.element})}};
        });
    file.metres_per_unit = root_->metres_per_unit();
    return file;
  }

 private:
  /// The build, an object or a mesh, and the slicer's note of the volume that it stands for.
  struct Key {
    const ModelPart* model = nullptr;
    Element element;
    Element volume;

    bool operator<(const Key& other) const {
      return std::pair(element, volume) < std::pair(other.element, other.volume);
    }
  };

  std::string root_name() {
    const std::string name = "_rels/.rels";
    if (sources_.members().contains(name)) {
      const Xml relations(sources_, sources_.read(name), name);
      for (const Element relation : relations.root().children()) {
        if (!value_of(relation, "Type").ends_with("/3dmodel")) continue;
        return sources_.resolve(value_of(relation, "Target"), "");
      }
    }
    if (sources_.members().contains("3d/3dmodel.model")) return "3d/3dmodel.model";
    sources_.input().fail("it is a ZIP archive without a 3D model, so it is not 3MF");
  }

  const ModelPart& model(const std::string& name) {
    return models_.try_emplace(name, sources_, name).first->second;
  }

  SceneNode read_object(const Key& key, const SlicerNotes& notes) {
    const Element object = key.element;
    const Element note = key.model == root_ ? notes.about(value_of(object, "id")) : Element();
    SceneNode node = {.name = std::string(value_of(object, "name"))};
    if (node.name.empty()) node.name = SlicerNotes::setting(note, "name");
    if (const Element mesh = object.child("mesh")) {
      if (value_of(object, "type") != "other") add_volumes({key.model, mesh}, note, notes, node);
      return node;
    }
    std::map<std::string_view, std::pair<Element, bool>> volumes;
    for (const Element part : note.children("part")) {
      volumes[value_of(part, "id")] = {part, !notes.is_material(part)};
    }
    const bool is_build = std::string_view(object.name()) == "build";
    const Element uses = is_build ? object : object.child("components");
    if (!object) key.model->fail(key.model->root(), "it has no <build>");
    if (!uses)
      key.model->fail(object, "the object is {}, not a mesh or components",
                      shown(object.last_child().name()));
    for (const Element use : uses.children(is_build ? "item" : "component")) {
      const auto [volume, only_steers] = volumes[value_of(use, "objectid")];
      if (!only_steers) node.children.push_back(instance(*key.model, use, volume));
    }
    return node;
  }

  Instance instance(const ModelPart& user, Element use, Element volume) {
    const ModelPart* owner = &user;
    for (const pugi::xml_attribute attribute : use.attributes()) {
      if (local_name(attribute.name()) != "path") continue;
      owner = &model(sources_.resolve(attribute.value(), user.name()));
    }
    const std::string_view id = value_of(use, "objectid");
    const Element object = owner->object(id);
    if (!object) user.fail(use, "object {} is used, and does not exist", shown(id));
    const double scale = owner->metres_per_unit() / user.metres_per_unit();
    return graph_.use({owner, object, volume},
                      user.transform(use) * Affine::scaling({scale, scale, scale}));
  }

  void add_volumes(const Key& mesh, Element note, const SlicerNotes& notes, SceneNode& node) {
    const std::size_t count = (facets_[mesh.element] = read_mesh(*mesh.model, mesh.element)).size();
    std::size_t next = 0;
    for (const Element volume : note.children()) {
      if (!volume.attribute("firstid")) continue;
      const auto [first, end] = run_of(volume);
      if (first != next || end < first || end > count) {
        notes.fail(volume, "the volumes do not follow one another through the object's triangles");
      }
      next = end;
      if (notes.is_material(volume))
        node.children.push_back(graph_.use({mesh.model, mesh.element, volume}));
    }
    if (next == 0) node.children = {graph_.use(mesh)};
    if (next > 0 && next < count) notes.fail(note, "the volumes leave triangles out");
  }

  static std::pair<std::size_t, std::size_t> run_of(Element volume) {
    return {volume.attribute("firstid").as_uint(),
            volume.attribute("lastid").as_uint() + std::size_t{1}};
  }

  SceneNode read_volume(const Key& key) {
    const std::span<const Facet> facets = facets_.at(key.element);
    const auto [first, end] =
        key.volume ? run_of(key.volume) : std::pair(std::size_t{0}, facets.size());
    for (const Facet& facet : facets.subspan(first, end - first)) graph_.meshes().add_facet(facet);
    // An object of one volume goes by its own name.
    const bool is_whole = end - first == facets.size();
    return {.name = std::string(is_whole ? "" : SlicerNotes::setting(key.volume, "name"))};
  }

  std::vector<Facet> read_mesh(const ModelPart& part, Element mesh) {
    for (const Element child : mesh.children()) {
      const std::string_view name = local_name(child.name());
      if (is_among(name, "beamlattice mirrormesh"))
        part.fail(child, "a {} is not read: export it as a plain mesh", name);
    }
    MeshBuilder& meshes = graph_.meshes();
    const std::size_t first = meshes.vertex_count();
    for (const Element vertex : mesh.child("vertices").children("vertex")) {
      const auto [x, y, z] = values_of(vertex, {"x", "y", "z"});
      meshes.add_vertex({part.number(vertex, x), part.number(vertex, y), part.number(vertex, z)});
    }
    const std::size_t count = meshes.vertex_count() - first;
    std::vector<Facet> facets;
    for (const Element triangle : mesh.child("triangles").children("triangle")) {
      const auto corner = [&](std::string_view word) {
        return static_cast<std::uint32_t>(first + part.index(triangle, word, count));
      };
      const auto [a, b, c] = values_of(triangle, {"v1", "v2", "v3"});
      facets.push_back({corner(a), corner(b), corner(c)});
    }
    return facets;
  }

  Sources sources_;
  SceneGraph<Key> graph_;
  std::map<std::string, ModelPart> models_;
  const ModelPart* root_ = nullptr;
  /// By the element of their mesh.
  std::map<Element, std::vector<Facet>> facets_;
};

}  // namespace

MeshFile read_three_mf(Input& input, const Reach& reach) { return ThreeMf(input, reach).read(); }

}  // namespace abut::detail::io
