#pragma once

// The file readers, in the library abut::io. docs/file-formats.md describes what they accept.
// A file's content decides its format, and a path may name a pipe. Every reader throws FileError.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "abut/curve.hpp"
#include "abut/error.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"
#include "abut/scene.hpp"
#include "abut/threads.hpp"

namespace abut {

/// A file could not be read, or was refused. `what()` is "path: line N: cause", or "path: cause".
class ABUT_API FileError : public Error {
 public:
  FileError(std::filesystem::path path, std::optional<std::size_t> line, std::string cause);

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  /// Counted from 1. There is none for binary data, or for a fault of the whole file.
  [[nodiscard]] std::optional<std::size_t> line() const noexcept { return line_; }
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

 private:
  std::filesystem::path path_;
  std::optional<std::size_t> line_;
  std::string cause_;
};

enum class MeshFormat { stl, obj, ply, off, collada, gltf, three_mf };

/// "STL", "OBJ", "PLY", "OFF", "COLLADA", "glTF" or "3MF".
[[nodiscard]] ABUT_API std::string_view format_name(MeshFormat format);

/// True for every format above.
[[nodiscard]] ABUT_API bool can_read(MeshFormat format);

/// The facets of one object of a file: an STL solid, an OBJ object or group, a placed mesh.
struct MeshPart {
  /// In UTF-8. It may be empty, and several parts may share one.
  std::string name;
  std::size_t first_facet = 0;
  std::size_t facet_count = 0;

  friend bool operator==(const MeshPart&, const MeshPart&) = default;
};

/// The one of a file's parts that has this facet, or null.
[[nodiscard]] ABUT_API const MeshPart* find_part(std::span<const MeshPart> parts,
                                                 std::size_t facet);

/// What a mesh file holds, in the file's own axes and unit. Its arrays always make a valid Mesh.
struct MeshFile {
  MeshFormat format = MeshFormat::stl;
  /// STL, OBJ, PLY and OFF state no unit.
  std::optional<double> metres_per_unit;
  /// As OBJ, PLY and OFF list them. For the other formats, each distinct corner once.
  std::vector<Vec3> vertices;
  /// In the file's order. A polygon of n corners gives n - 2 facets in a row.
  std::vector<Facet> facets;
  /// In order, neither empty nor overlapping. A file of one unnamed object has none.
  std::vector<MeshPart> parts;
};

/// Reads a mesh file into plain arrays.
[[nodiscard]] ABUT_API MeshFile read_mesh_file(const std::filesystem::path& path);

/// The mesh of a file's arrays and parts. Throws InvalidInput if the scale is refused.
[[nodiscard]] ABUT_API Mesh make_mesh(MeshFile file, MeshOptions options = {});

/// Reads a mesh file and builds its tree. Throws InvalidInput if the scale is refused.
[[nodiscard]] ABUT_API Mesh read_mesh(const std::filesystem::path& path,
                                      const MeshOptions& options = {});

/// Reads `u v` on each line. A blank line ends a loop, which is closed unless marked `# open`.
[[nodiscard]] ABUT_API Curve read_curve(const std::filesystem::path& path);

/// Reads a file that may hold either a mesh or a curve.
[[nodiscard]] ABUT_API std::variant<MeshFile, Curve> read_mesh_or_curve(
    const std::filesystem::path& path);

/// What a scene file holds. docs/scene-files.md gives the format.
struct SceneFile {
  /// The bodies are numbered in the file's order.
  Scene scene;
  /// As the scene states it, or else as those of its mesh files do that it does not scale.
  std::optional<double> metres_per_unit;
  /// For each body, the file that its mesh was read from. Empty for a shape.
  std::vector<std::filesystem::path> mesh_paths;
};

/// Reads a scene in JSON, and the mesh files that it names, which may be anywhere.
/// A FileError names the scene, and its cause begins with the field.
[[nodiscard]] ABUT_API SceneFile read_scene(const std::filesystem::path& path,
                                            Threads threads = {});

/// Reads a file that may hold either a mesh or a scene.
[[nodiscard]] ABUT_API std::variant<MeshFile, SceneFile> read_mesh_or_scene(
    const std::filesystem::path& path, Threads threads = {});

/// Reads a table with x,y,z or x,y,z,qw,qx,qy,qz in each row, or in the order that a header gives.
[[nodiscard]] ABUT_API std::vector<Pose> read_poses(const std::filesystem::path& path);

/// Reads a table with u,v or u,v,angle in each row, the angle in radians.
[[nodiscard]] ABUT_API std::vector<Pose2> read_curve_poses(const std::filesystem::path& path);

}  // namespace abut
