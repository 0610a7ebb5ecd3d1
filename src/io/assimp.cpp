// COLLADA, glTF and 3MF, through Assimp.

#include "io/assimp.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <utf8.h>

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <vector>

#include "io/mesh_builder.hpp"
#include "io/text.hpp"
#include "io/three_mf.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"

namespace abut::detail::io {

namespace {

// Gives Assimp the bytes that we have read, under a name that fits them, since it goes by the name.
class SceneFiles : public Assimp::DefaultIOSystem {
 public:
  SceneFiles(std::string name, std::string_view bytes, ParentLink& parent)
      : name_(std::move(name)), bytes_(bytes), parent_(parent) {}

  // A scene may refer to other files. A device or a pipe among them might never end.
  bool Exists(const char* name) const override {
    std::error_code is_missing;
    return name == name_ || std::filesystem::is_regular_file(name, is_missing);
  }
  Assimp::IOStream* Open(const char* name, const char* mode) override {
    if (name == name_) {
      return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                        bytes_.size());
    }
    Assimp::IOStream* other = Exists(name) ? DefaultIOSystem::Open(name, mode) : nullptr;
    if (other != nullptr) parent_.allow_for(other->FileSize());
    return other;
  }

 private:
  std::string name_;
  std::string_view bytes_;
  ParentLink& parent_;
};

// Only its log tells that Assimp has left a part of the surface out.
class LossWatch : public Assimp::Logger {
 public:
  static inline std::string loss;

  // A host's own log stays in place, since setting another would destroy it.
  static void start() {
    if (Assimp::DefaultLogger::isNullLogger()) Assimp::DefaultLogger::set(new LossWatch);
  }

  bool attachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override { return false; }
  bool detachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override { return false; }

 private:
  void OnVerboseDebug(const char* /*message*/) override {}
  void OnDebug(const char* /*message*/) override {}
  void OnInfo(const char* /*message*/) override {}
  void OnError(const char* message) override { OnWarn(message); }
  void OnWarn(const char* message) override {
    for (const std::string_view sign : {"were dropped", "Unable to find geometry",
                                        "Unable to resolve reference to instanced node"}) {
      if (loss.empty() && contains(message, sign)) loss = message;
    }
  }
};

std::string_view extension_for(const AssimpJob& job) {
  if (job.format == MeshFormat::collada) return job.bytes.starts_with("PK") ? ".zae" : ".dae";
  if (job.format == MeshFormat::gltf) return job.bytes.starts_with("glTF") ? ".glb" : ".gltf";
  return ".3mf";
}

// No post-processing: it would merge, reorder and drop facets.
const aiScene& import_scene(Assimp::Importer& importer, const AssimpJob& job, ParentLink& parent) {
  constexpr std::uint64_t ample_zip_ratio = 50;
  parent.allow_for(job.bytes.size() * (job.bytes.starts_with("PK") ? ample_zip_ratio : 1));
  const Input& input = job.input;
  const std::string alias = input.path().string().append(extension_for(job));
  importer.SetIOHandler(new SceneFiles(alias, job.bytes, parent));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  LossWatch::start();
  const aiScene* scene = importer.ReadFile(alias, 0);
  if (scene != nullptr && scene->mRootNode != nullptr && LossWatch::loss.empty()) return *scene;

  std::string cause = scene != nullptr ? LossWatch::loss : importer.GetErrorString();
  if (contains(cause, "No suitable reader")) cause = "it is truncated or malformed";
  if (contains(cause, "bad_alloc"))
    cause = "its reader ran out of memory: it is damaged or too large";
  if (cause.empty()) cause = "it has no scene";
  if (const std::size_t at = cause.find(alias); at != std::string::npos) {
    cause.replace(at, alias.size(), input.path().string());
  }
  input.fail("it cannot be read as {}: {}", format_name(job.format),
             utf8::replace_invalid(trimmed(cause).substr(0, 500)));
}

struct Affine {
  Matrix3 linear = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 offset;

  [[nodiscard]] Vec3 of(const Vec3& point) const { return linear * point + offset; }
  [[nodiscard]] Affine after(const aiMatrix4x4& m) const {
    const Matrix3 inner = {{{m.a1, m.a2, m.a3}, {m.b1, m.b2, m.b3}, {m.c1, m.c2, m.c3}}};
    return {linear * inner, of({m.a4, m.b4, m.c4})};
  }
  [[nodiscard]] bool mirrors() const { return dot(linear[0], cross(linear[1], linear[2])) < 0; }
};

class SceneWalk {
 public:
  SceneWalk(const Input& input, const aiScene& scene, const ThreeMfNotes& notes)
      : input_(input), scene_(scene), notes_(notes), mesh_(input) {}

  MeshFile read(const Affine& root, MeshFormat format) && {
    if (count_faces(*scene_.mRootNode, 0) > max_facets) {
      input_.fail("it places more than the limit of {} facets", max_facets);
    }
    add_node(*scene_.mRootNode, root, "");
    return std::move(mesh_).finish(format);
  }

 private:
  [[nodiscard]] const aiMesh& mesh_at(unsigned index) const {
    if (index >= scene_.mNumMeshes || scene_.mMeshes[index] == nullptr) {
      input_.fail("mesh {} is used, and does not exist", index);
    }
    return *scene_.mMeshes[index];
  }

  // A small file can place a mesh very often.
  [[nodiscard]] std::uint64_t count_faces(const aiNode& node, std::size_t depth) const {
    if (depth > max_scene_depth) input_.fail("its nodes are more than {} deep", max_scene_depth);
    std::uint64_t count = 0;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      count += mesh_at(index).mNumFaces;
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      count += count_faces(*child, depth + 1);
    }
    return count;
  }

  // Empty where Assimp has made a name up.
  [[nodiscard]] std::string_view name_of(const aiNode& node) const {
    const std::string_view name = node.mName.C_Str();
    if (const auto noted = notes_.names.find(name); noted != notes_.names.end())
      return noted->second;
    const bool is_made_up = name.starts_with("nodes[") || name.starts_with("$ColladaAutoName$") ||
                            (&node == scene_.mRootNode && node.mNumMeshes == 0);
    return is_made_up ? "" : name;
  }

  void add_node(const aiNode& node, const Affine& placement, std::string_view inherited_name) {
    const std::string_view name = name_of(node).empty() ? inherited_name : name_of(node);
    mesh_.start_part(name);
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      add_mesh(mesh_at(index), placement);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      add_node(*child, placement.after(child->mTransformation), name);
    }
  }

  void add_mesh(const aiMesh& mesh, const Affine& placement) {
    const bool mirrors = placement.mirrors();
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices < 3) continue;
      corners_.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= mesh.mNumVertices) input_.fail("{}", bad_index(index, mesh.mNumVertices));
        const aiVector3D& local = mesh.mVertices[index];
        const Vec3 point = without_negative_zero(placement.of({local.x, local.y, local.z}));
        if (!is_coordinate(point)) {
          input_.fail("facet {} has a coordinate that is not finite, or is beyond {}",
                      mesh_.facet_count(), max_coordinate);
        }
        corners_.push_back(mesh_.shared_vertex(point));
      }
      if (mirrors) std::reverse(corners_.begin() + 1, corners_.end());
      mesh_.add_face(corners_);
    }
  }

  const Input& input_;
  const aiScene& scene_;
  const ThreeMfNotes& notes_;
  MeshBuilder mesh_;
  std::vector<std::uint32_t> corners_;
};

// Assimp folds COLLADA's unit and up axis into the root's transform, whose first row keeps the
// unit as a float. Six digits bring back the decimal that the file has.
std::optional<double> collada_unit(const aiMatrix4x4& root) {
  const double metres = max_abs({root.a1, root.a2, root.a3});
  if (!(metres > 0 && is_coordinate(metres))) return std::nullopt;
  return parse_number(fmt::format("{:.6g}", metres));
}

}  // namespace

MeshFile import_with_assimp(const AssimpJob& job, ParentLink& parent) {
  const MeshFormat format = job.format;
  Assimp::Importer importer;
  const aiScene& scene = import_scene(importer, job, parent);
  parent.end_allowance();
  const aiMatrix4x4& root = scene.mRootNode->mTransformation;
  const bool is_collada = format == MeshFormat::collada;
  MeshFile file = SceneWalk(job.input, scene, job.notes)
                      .read(is_collada ? Affine{} : Affine{}.after(root), format);
  if (is_collada) {
    file.metres_per_unit = collada_unit(root);
  } else {
    file.metres_per_unit = format == MeshFormat::gltf ? 1 : job.notes.metres_per_unit;
  }
  return file;
}

}  // namespace abut::detail::io
