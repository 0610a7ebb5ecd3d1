#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/mesh_builder.hpp"
#include "io/sources.hpp"
#include "math/vec.hpp"

// What COLLADA, glTF and 3MF have in common: meshes, and nodes that place them any number of times.
namespace abut::detail::io {

inline constexpr std::size_t max_scene_depth = 1000;

struct Affine {
  Matrix3 linear = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 offset;

  static Affine scaling(const Vec3& s) { return {{{{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}}}}; }
  /// From the images of the three axes and of the origin, which start `stride` numbers apart.
  static Affine from_columns(std::span<const double> numbers, std::size_t stride);

  Vec3 operator*(const Vec3& point) const { return linear * point + offset; }
  Affine operator*(const Affine& inner) const {
    return {linear * inner.linear, *this * inner.offset};
  }
};

inline Vec3 vector_at(std::span<const double> numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

/// Whether this is the last row of an affine 4×4 matrix, as nearly as exporters write it.
inline bool is_affine_row(const Vec3& start, double last) {
  constexpr double rounding = 1e-4;
  return max_abs(start) < rounding && std::abs(last - 1) < rounding;
}

/// One use of a node.
struct Instance {
  std::size_t node = 0;
  Affine transform;
  /// Whether the transforms of the nodes above it do not count, as for a skin.
  bool is_in_world = false;
};

struct SceneNode {
  /// If it is empty, the node goes by the name of the one above.
  std::string name;
  Affine transform;
  std::vector<Instance> children;
  /// Its own run of the meshes' facets. Each use of it becomes a part.
  std::size_t first_facet = 0;
  std::size_t facet_count = 0;
};

/// Places the facets of `meshes` as the first node says. Mirrored ones keep their outside outward.
MeshFile flatten(Sources& sources, MeshFile meshes, std::span<const SceneNode> nodes);

/// Collects the nodes that a root leads to, each once and without recursion. A `Key` is whatever
/// lets the reader find a node in its file.
template <class Key>
class SceneGraph {
 public:
  explicit SceneGraph(Sources& sources) : sources_(sources), meshes_(sources.input()) {}

  /// Takes the vertices and faces of all meshes, each mesh in its own frame.
  MeshBuilder& meshes() { return meshes_; }

  Instance use(const Key& key, const Affine& transform = {}, bool is_in_world = false) {
    sources_.spend(1, sizeof(Instance));
    const auto [known, is_new] = numbers_.try_emplace(key, keys_.size());
    if (is_new) keys_.push_back(&known->first);
    return {known->second, transform, is_in_world};
  }

  /// `describe(key)` gives the SceneNode of a key that was used. Faces that it adds to `meshes()`
  /// meanwhile are that node's.
  template <class Describe>
  MeshFile read(const Key& root, MeshFormat format, const Describe& describe) && {
    std::vector<SceneNode> nodes;
    for (use(root); nodes.size() < keys_.size();) {
      const std::size_t first_facet = meshes_.facet_count();
      SceneNode& node = nodes.emplace_back(describe(*keys_[nodes.size()]));
      node.first_facet = first_facet;
      node.facet_count = meshes_.facet_count() - first_facet;
    }
    return flatten(sources_, std::move(meshes_).finish(format), nodes);
  }

 private:
  Sources& sources_;
  MeshBuilder meshes_;
  std::map<Key, std::size_t> numbers_;
  std::vector<const Key*> keys_;
};

}  // namespace abut::detail::io
