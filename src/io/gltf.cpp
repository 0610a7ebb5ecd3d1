// glTF: its nodes, instances and primitives.

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "io/draco.hpp"
#include "io/gltf_document.hpp"
#include "io/readers.hpp"
#include "io/scene_graph.hpp"

namespace abut::detail::io {

namespace {

enum PrimitiveMode : std::uint8_t { triangles = 4, triangle_strip = 5, triangle_fan = 6 };

class Gltf {
 public:
  Gltf(Input& input, const Reach& reach)
      : sources_(input, reach), file_(sources_), graph_(sources_) {
    for (const Json& name : file_.list(file_.root(), "extensionsRequired")) {
      is_quantised_ = is_quantised_ || name == "KHR_mesh_quantization";
    }
    for (const Json& node : file_.list(file_.root(), "nodes")) {
      for (const Json& child : file_.list(node, "children")) {
        parents_[&file_.entry("nodes", child)] = &node;
      }
    }
  }

  MeshFile read() && {
    MeshFile file = std::move(graph_).read({}, MeshFormat::gltf, [&](const Key& key) {
      const auto& [node, mesh, weights] = key;
      if (mesh == nullptr) return node == nullptr ? read_scene() : read_node(*node);
      for (const Json& primitive : file_.list(*mesh, "primitives"))
        add_primitive(primitive, weights);
      return SceneNode{};
    });
    file.metres_per_unit = 1;
    return file;
  }

 private:
  /// A node, or a mesh with the weights of its morph targets, or with neither the scene.
  using Key = std::tuple<const Json*, const Json*, std::vector<double>>;

  /// A run of the meshes' vertices.
  struct Vertices {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  Instance use_node(const Json& node) { return graph_.use({&node, nullptr, {}}); }

  // A file without a scene is a library of nodes or of meshes, and all of them are taken.
  SceneNode read_scene() {
    const Json& root = file_.root();
    const Json& scenes = file_.list(root, "scenes");
    const Json* chosen = file_.find(root, "scene");
    SceneNode scene;
    if (!scenes.empty()) {
      const Json& shown = chosen != nullptr ? file_.entry("scenes", *chosen) : scenes.front();
      for (const Json& node : file_.list(shown, "nodes")) {
        scene.children.push_back(use_node(file_.entry("nodes", node)));
      }
      return scene;
    }
    const Json& nodes = file_.list(root, "nodes");
    for (const Json& node : nodes) {
      if (!parents_.contains(&node)) scene.children.push_back(use_node(node));
    }
    for (const Json& mesh : file_.list(root, "meshes")) {
      if (nodes.empty()) scene.children.push_back(graph_.use(mesh_key(mesh, mesh)));
    }
    return scene;
  }

  SceneNode read_node(const Json& node) {
    const Json* name = file_.find(node, "name");
    SceneNode result = {
        .name = name != nullptr && name->is_string() ? name->get<std::string>() : "",
        .transform = transform_of(node)};
    // Version 1 has a list of meshes.
    for (const Json& mesh : file_.list(node, "meshes")) add_instances(node, mesh, result);
    if (const Json* mesh = file_.find(node, "mesh")) add_instances(node, *mesh, result);
    for (const Json& child : file_.list(node, "children")) {
      result.children.push_back(use_node(file_.entry("nodes", child)));
    }
    return result;
  }

  Key mesh_key(const Json& mesh, const Json& node) {
    std::vector<double> weights =
        file_.numbers(file_.find(node, "weights") != nullptr ? node : mesh, "weights", {});
    sources_.spend(weights.size(), sizeof(double));
    while (!weights.empty() && weights.back() == 0) weights.pop_back();
    return {nullptr, &mesh, std::move(weights)};
  }

  void add_instances(const Json& node, const Json& mesh, SceneNode& result) {
    const Json* skin = file_.find(node, "skin");
    const Instance whole = graph_.use(
        mesh_key(file_.entry("meshes", mesh), node),
        skin != nullptr ? bind_pose(file_.entry("skins", *skin)) : Affine{}, skin != nullptr);
    const Json* instancing = file_.extension(node, "EXT_mesh_gpu_instancing");
    if (instancing == nullptr) return result.children.push_back(whole);

    const Json& attributes = file_.get(*instancing, "attributes");
    if (!attributes.is_object() || attributes.empty()) file_.fail(attributes, "names no accessor");
    const std::uint64_t count =
        file_.whole(file_.get(file_.entry("accessors", attributes.front()), "count"));
    sources_.spend(count, sizeof(Instance));
    const auto rows = [&](const char* name, std::size_t width) {
      const Json* reference = file_.find(attributes, name);
      if (reference == nullptr) return std::vector<double>();
      std::vector<double> values =
          file_.values<double>(file_.entry("accessors", *reference), width);
      if (values.size() != count * width) file_.fail(attributes, "differ in their counts");
      return values;
    };
    const std::vector<double> moves = rows("TRANSLATION", 3);
    const std::vector<double> turns = rows("ROTATION", 4);
    const std::vector<double> scales = rows("SCALE", 3);
    for (std::size_t i = 0; i < count; ++i) {
      Affine& transform = result.children.emplace_back(whole).transform;
      Affine own = scales.empty() ? Affine{} : Affine::scaling(vector_at(scales, 3 * i));
      if (!turns.empty()) own = rotation(attributes, &turns[4 * i]) * own;
      if (!moves.empty()) own.offset = vector_at(moves, 3 * i);
      transform = own * transform;
    }
  }

  [[nodiscard]] Affine rotation(const Json& owner, const double* xyzw) const {
    try {
      return {Rotation(xyzw[3], xyzw[0], xyzw[1], xyzw[2]).matrix()};
    } catch (const InvalidInput&) {
      file_.fail(owner, "has a rotation that is zero or not finite");
    }
  }

  [[nodiscard]] Affine matrix_of(const Json& owner, const char* key) const {
    const std::vector<double> m =
        file_.numbers(owner, key, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    if (!is_affine_row({m[3], m[7], m[11]}, m[15])) {
      file_.fail(file_.get(owner, key), "is not affine: it may be listed by rows, not by columns");
    }
    return Affine::from_columns(m, 4);
  }

  [[nodiscard]] Affine transform_of(const Json& node) const {
    if (file_.find(node, "matrix") != nullptr) return matrix_of(node, "matrix");
    Affine transform = rotation(node, file_.numbers(node, "rotation", {0, 0, 0, 1}).data()) *
                       Affine::scaling(vector_at(file_.numbers(node, "scale", {1, 1, 1}), 0));
    transform.offset = vector_at(file_.numbers(node, "translation", {0, 0, 0}), 0);
    return transform;
  }

  // A skin keeps the shape and the place in which it was bound. Quantised positions have their
  // scale in the joints' matrices, so there the first joint places it.
  const Affine& bind_pose(const Json& skin) {
    const auto [known, is_new] = bind_poses_.try_emplace(&skin);
    Affine& pose = known->second;
    if (!is_new) return pose;
    pose = matrix_of(skin, "bindShapeMatrix");
    const Json& joints = file_.list(skin, "joints");
    if (joints.empty() || !is_quantised_) return pose;
    if (const Json* reference = file_.find(skin, "inverseBindMatrices")) {
      const std::vector<double> inverses =
          file_.values<double>(file_.entry("accessors", *reference), 16);
      if (inverses.empty()) file_.fail(*reference, "is empty");
      pose = Affine::from_columns(inverses, 4);
    }
    const Json* node = &file_.entry("nodes", joints.front());
    for (std::size_t depth = 0; node != nullptr; ++depth) {
      if (depth > max_scene_depth)
        file_.fail(*node, "is too deep among the nodes, or contains itself");
      sources_.spend(1, sizeof(SceneNode));
      pose = transform_of(*node) * pose;
      const auto parent = parents_.find(node);
      node = parent == parents_.end() ? nullptr : parent->second;
    }
    return pose;
  }

  void add_primitive(const Json& primitive, std::span<const double> weights) {
    sources_.spend(1, sizeof(SceneNode));
    const std::uint64_t mode = file_.whole(primitive, "mode", triangles);
    if (mode > triangle_fan) file_.fail(file_.get(primitive, "mode"), "is no mode of glTF");
    const Json* position = file_.find(file_.get(primitive, "attributes"), "POSITION");
    if (mode < triangles || position == nullptr) return;
    const Json& accessor = file_.entry("accessors", *position);

    // Draco may stand beside the same data uncompressed.
    const Json* draco = file_.extension(primitive, "KHR_draco_mesh_compression");
    if (draco != nullptr && file_.find(accessor, "bufferView") == nullptr) {
      const Json* normalized = file_.find(accessor, "normalized");
      const auto id = file_.whole(file_.get(file_.get(*draco, "attributes"), "POSITION"));
      std::optional<DracoMesh> mesh = decode_draco(
          sources_, file_.view(file_.get(*draco, "bufferView")), static_cast<std::uint32_t>(id),
          normalized != nullptr && *normalized == true);
      if (!mesh) file_.fail(*draco, "is damaged, or is not a mesh in Draco 2.2");
      return add_facets(primitive, triangles, mesh->indices,
                        add_vertices(primitive, std::move(mesh->coordinates), weights));
    }
    // Primitives often share their vertices.
    Vertices morphed;
    Vertices& vertices = weights.empty() ? shared_vertices_[&accessor] : morphed;
    if (vertices.count == 0)
      vertices = add_vertices(primitive, file_.values<double>(accessor, 3), weights);
    std::vector<std::uint32_t> indices;
    if (const Json* reference = file_.find(primitive, "indices")) {
      indices = file_.values<std::uint32_t>(file_.entry("accessors", *reference), 1);
    } else {
      sources_.spend(vertices.count, sizeof(std::uint32_t));
      indices.resize(vertices.count);
      std::iota(indices.begin(), indices.end(), 0);
    }
    add_facets(primitive, mode, indices, vertices);
  }

  Vertices add_vertices(const Json& primitive, std::vector<double> coordinates,
                        std::span<const double> weights) {
    std::size_t next = 0;
    for (const Json& target : file_.list(primitive, "targets")) {
      if (next == weights.size()) break;
      sources_.spend(1, sizeof(SceneNode));
      const double weight = weights[next++];
      const Json* position = file_.find(target, "POSITION");
      if (weight == 0 || position == nullptr) continue;
      const std::vector<double> moves =
          file_.values<double>(file_.entry("accessors", *position), 3);
      if (moves.size() != coordinates.size())
        file_.fail(target, "has another count than its primitive");
      for (std::size_t i = 0; i < moves.size(); ++i) coordinates[i] += weight * moves[i];
    }
    sources_.spend(coordinates.size(), sizeof(double));
    MeshBuilder& meshes = graph_.meshes();
    const Vertices vertices = {meshes.vertex_count(), coordinates.size() / 3};
    meshes.add_vertices(coordinates);
    return vertices;
  }

  void add_facets(const Json& primitive, std::uint64_t mode, std::span<std::uint32_t> indices,
                  const Vertices& vertices) {
    if (mode == triangles && indices.size() % 3 != 0) {
      file_.fail(primitive,
                 fmt::format("has {} corners, and triangles have 3 each", indices.size()));
    }
    for (std::uint32_t& index : indices) {
      if (index >= vertices.count) {
        file_.fail(primitive,
                   "is damaged: " + bad_index(index, static_cast<std::int64_t>(vertices.count)));
      }
      index += static_cast<std::uint32_t>(vertices.first);
    }
    sources_.spend(indices.size() / (mode == triangles ? 3 : 1), sizeof(Facet));
    if (mode == triangles) graph_.meshes().add_triangles(indices);
    if (mode == triangle_strip) graph_.meshes().add_strip(indices);
    if (mode == triangle_fan) graph_.meshes().add_fan(indices);
  }

  Sources sources_;
  GltfDocument file_;
  SceneGraph<Key> graph_;
  bool is_quantised_ = false;
  std::map<const Json*, const Json*> parents_;
  std::map<const Json*, Affine> bind_poses_;
  std::map<const Json*, Vertices> shared_vertices_;
};

}  // namespace

MeshFile read_gltf(Input& input, const Reach& reach) { return Gltf(input, reach).read(); }

}  // namespace abut::detail::io
