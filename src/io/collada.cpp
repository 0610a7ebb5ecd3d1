// COLLADA: its scene, nodes, controllers and geometries, in one file or several.

#include <utility>

#include "abut/tessellate.hpp"
#include "io/collada_primitives.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

namespace {

class Collada {
 public:
  Collada(Input& input, const Reach& reach) : sources_(input, reach), graph_(sources_) {}

  MeshFile read() && {
    const ColladaDocument& main = open();
    MeshFile file =
        std::move(graph_).read({&main, main.root()}, MeshFormat::collada, [&](const Key& key) {
          const std::string_view kind = key.second.name();
          if (kind == "COLLADA") return read_scene(key);
          if (kind == "controller") return read_controller(key);
          if (kind != "geometry") return read_node(key);
          add_geometry(key, positions(key));
          return SceneNode{};
        });
    file.metres_per_unit = main.frame_of(main.root()).metres_per_unit;
    return file;
  }

 private:
  /// An element, and its file.
  using Key = std::pair<const ColladaDocument*, Element>;

  const ColladaDocument& open() {
    std::string bytes = sources_.take_input();
    if (!bytes.starts_with("PK")) {
      return documents_.try_emplace("", sources_, std::move(bytes), "").first->second;
    }
    sources_.open_archive(std::move(bytes));
    if (const std::string name = "manifest.xml"; sources_.members().contains(name)) {
      const Xml manifest(sources_, sources_.read(name), name);
      const std::string_view uri = trimmed(manifest.root().child_value());
      return document(sources_.resolve(uri.substr(0, uri.find('#')), ""));
    }
    std::vector<std::string> models;
    for (const auto& [name, number] : sources_.members()) {
      if (name.ends_with(".dae") && !name.starts_with("__macosx/")) models.push_back(name);
    }
    if (models.size() == 1) return document(models[0]);
    sources_.input().fail("it is a ZIP archive with {} COLLADA files and no manifest.xml",
                          models.size());
  }

  const ColladaDocument& document(const std::string& name) {
    if (const auto known = documents_.find(name); known != documents_.end()) return known->second;
    return documents_.try_emplace(name, sources_, sources_.read(name), name).first->second;
  }

  // What an attribute of `user` refers to.
  Key follow(const Key& user, const char* attribute, std::string_view kinds) {
    const std::string_view url = trimmed(user.second.attribute(attribute).value());
    const std::size_t hash = url.find('#');
    const ColladaDocument* owner = user.first;
    if (hash != std::string_view::npos && hash > 0) {
      const std::string& from = owner->name();
      owner = &document(sources_.resolve(url.substr(0, hash),
                                         from.empty() ? sources_.input().path().string() : from));
    }
    const Element found = owner->find(kinds, url.substr(hash + 1));
    if (!found)
      user.first->fail(user.second, "the {} {} is used, and does not exist", take_word(kinds),
                       shown(url));
    return {owner, found};
  }

  // From the unit and the up axis of one element to those of another.
  static Affine conversion(const Key& from, const Key& to) {
    const ColladaDocument::Frame inner = from.first->frame_of(from.second);
    const ColladaDocument::Frame outer = to.first->frame_of(to.second);
    const double scale = inner.metres_per_unit / outer.metres_per_unit;
    return Affine{transposed(outer.axes) * inner.axes} * Affine::scaling({scale, scale, scale});
  }

  void use(const Key& child, const Key& parent, SceneNode& node) {
    node.children.push_back(graph_.use(child, conversion(child, parent)));
  }

  // A file without a scene is a library of geometries, and all of them are taken.
  SceneNode read_scene(const Key& key) {
    const auto [file, root] = key;
    world_ = key;
    SceneNode scene;
    if (const Element chosen = root.child("scene").child("instance_visual_scene")) {
      use(follow({file, chosen}, "url", "visual_scene"), key, scene);
    } else if (const Element first = root.child("library_visual_scenes").child("visual_scene")) {
      use({file, first}, key, scene);
    } else {
      for (const Element library : root.children("library_geometries")) {
        for (const Element geometry : library.children("geometry"))
          use({file, geometry}, key, scene);
      }
    }
    return scene;
  }

  SceneNode read_node(const Key& key) {
    const auto [file, element] = key;
    SceneNode node = {.transform = file->transform_of(element)};
    if (std::string_view(element.name()) == "node") {
      node.name = element.attribute("name").value();
      if (node.name.empty()) node.name = element.attribute("id").value();
    }
    for (const Element child : element.children()) {
      const std::string_view kind = child.name();
      const Key user = {file, child};
      if (kind == "node") use(user, key, node);
      if (kind == "instance_node") use(follow(user, "url", "node visual_scene name"), key, node);
      if (kind == "instance_geometry") use(follow(user, "url", "geometry"), key, node);
      if (kind == "instance_controller") use(follow(user, "url", "controller"), key, node);
    }
    return node;
  }

  SceneNode read_controller(const Key& key) {
    const auto [file, controller] = key;
    if (const Element skin = controller.child("skin")) {
      // The bind shape matrix puts a skin in the world, where its joints take it up.
      const Element matrix = skin.child("bind_shape_matrix");
      const Key shape = follow({file, skin}, "source", "geometry controller");
      const Affine bound = conversion(key, world_) * (matrix ? file->matrix(matrix) : Affine{}) *
                           conversion(shape, key);
      return {.children = {graph_.use(shape, bound, /*is_in_world=*/true)}};
    }
    const Element morph = controller.child("morph");
    if (!morph) file->fail(controller, "the controller has no skin and no morph");
    const Key base = follow({file, morph}, "source", "geometry");
    add_geometry(base, morphed(*file, morph, positions(base)));
    return {.transform = conversion(base, key)};
  }

  std::vector<double> morphed(const ColladaDocument& file, Element morph,
                              const std::vector<double>& base) {
    const Element names = file.source(morph.child("targets"), "MORPH_TARGET");
    const Element weights = file.source(morph.child("targets"), "MORPH_WEIGHT");
    std::vector<double> blend = base;
    if (!names || !weights) return blend;
    const bool is_relative = std::string_view(morph.attribute("method").value()) == "RELATIVE";
    std::string_view ids =
        names.child_value(names.child("IDREF_array") ? "IDREF_array" : "Name_array");
    for (const double weight : file.records(weights, 1)) {
      const std::string_view id = take_word(ids);
      if (weight == 0) continue;
      const Element geometry = file.find("geometry", id);
      if (!geometry) file.fail(names, "the geometry {} is used, and does not exist", shown(id));
      const std::vector<double> target = positions({&file, geometry});
      if (target.size() != base.size())
        file.fail(names, "{} has another count of vertices than its base", shown(id));
      for (std::size_t i = 0; i < base.size(); ++i)
        blend[i] += weight * (target[i] - (is_relative ? 0 : base[i]));
    }
    return blend;
  }

  static Element mesh_of(Element geometry) {
    const Element mesh = geometry.child("mesh");
    return mesh ? mesh : geometry.child("convex_mesh");
  }

  // Three numbers for each vertex. A spline is a curve, and has none.
  std::vector<double> positions(Key geometry) {
    for (std::size_t depth = 0;; ++depth) {
      // Any number of morphs and hulls may search one geometry again.
      geometry.second.find_node([&](Element) { return sources_.spend(1, sizeof(Vec3)), false; });
      if (!mesh_of(geometry.second).attribute("convex_hull_of")) break;
      if (depth > max_scene_depth)
        geometry.first->fail(geometry.second, "it is the hull of itself");
      geometry = follow({geometry.first, mesh_of(geometry.second)}, "convex_hull_of", "geometry");
    }
    const auto [file, element] = geometry;
    if (element.child("brep")) file->fail(element, "a <brep> is not read: export it as a mesh");
    const Element source = file->source(mesh_of(element).child("vertices"), "POSITION");
    return source ? file->records(source, 3) : std::vector<double>();
  }

  void add_geometry(const Key& key, std::span<const double> coordinates) {
    const auto [file, geometry] = key;
    MeshBuilder& meshes = graph_.meshes();
    if (!geometry.child("convex_mesh")) {
      return add_collada_mesh(sources_, *file, geometry.child("mesh"), coordinates, meshes);
    }
    constexpr std::uint64_t hull_bytes = 256;
    sources_.spend(coordinates.size() / 3, hull_bytes);
    Hull hull;
    for (std::size_t i = 0; i < coordinates.size(); i += 3)
      hull.points.push_back(vector_at(coordinates, i));
    try {
      const Mesh surface = tessellate(std::move(hull));
      const auto first = static_cast<std::uint32_t>(meshes.vertex_count());
      for (const Vec3& vertex : surface.vertices()) meshes.add_vertex(vertex);
      for (const auto& [a, b, c] : surface.facets())
        meshes.add_facet({first + a, first + b, first + c});
    } catch (const InvalidInput& error) {
      file->fail(geometry, "it has no hull: {}", error.what());
    }
  }

  Sources sources_;
  SceneGraph<Key> graph_;
  std::map<std::string, ColladaDocument> documents_;
  /// The root of the main file, whose unit and axes the result has.
  Key world_;
};

}  // namespace

MeshFile read_collada(Input& input, const Reach& reach) { return Collada(input, reach).read(); }

}  // namespace abut::detail::io
