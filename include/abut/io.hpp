#pragma once

// The file readers, in the library abut::io. docs/file-formats.md describes what they accept.
// A file's content decides its format, and a path may name a pipe. Every reader throws FileError.

#include <cstddef>
#include <filesystem>
#include <memory>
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

namespace detail {
class FacetedPart;
}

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

enum class MeshFormat { stl, obj, ply, off, collada, gltf, three_mf, step, iges, ifc };

/// "STL", "OBJ", "PLY", "OFF", "COLLADA", "glTF", "3MF", "STEP", "IGES" or "IFC".
[[nodiscard]] ABUT_API std::string_view format_name(MeshFormat format);

/// True for every format above. The last three need what docs/cad.md says when a file is read.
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
  /// From STEP, IGES and IFC: how far the facets may lie from the true surfaces.
  double error_bound = 0;
};

/// How a STEP, IGES or IFC file becomes one mesh. It cannot come from a pipe.
struct CadOptions {
  /// What to aim for on the curved faces of STEP and IGES, in millimetres. Without it, 1e-4 of the
  /// model's diagonal.
  std::optional<double> deflection;
  /// For IFC: an interpreter that has the package abut[ifc]. Without it, the one in ABUT_PYTHON.
  std::filesystem::path python;
  Threads threads;
};

/// Reads a mesh file into plain arrays.
[[nodiscard]] ABUT_API MeshFile read_mesh_file(const std::filesystem::path& path,
                                               const CadOptions& cad = {});

/// The mesh of a file's arrays and parts. Throws InvalidInput if the scale is refused.
[[nodiscard]] ABUT_API Mesh make_mesh(MeshFile file, MeshOptions options = {});

/// Reads a mesh file and builds its tree. Throws InvalidInput if the scale is refused.
[[nodiscard]] ABUT_API Mesh read_mesh(const std::filesystem::path& path,
                                      const MeshOptions& options = {});

/// Reads `u v` on each line. A blank line ends a loop, which is closed unless marked `# open`.
[[nodiscard]] ABUT_API Curve read_curve(const std::filesystem::path& path);

/// Reads a file that may hold either a mesh or a curve.
[[nodiscard]] ABUT_API std::variant<MeshFile, Curve> read_mesh_or_curve(
    const std::filesystem::path& path, const CadOptions& cad = {});

/// What a scene file holds. docs/scene-files.md gives the format.
struct SceneFile {
  /// The bodies are numbered in the file's order.
  Scene scene;
  /// As the scene states it, or else as those of its mesh files do that it does not scale.
  std::optional<double> metres_per_unit;
  /// For each body, the file that its mesh was read from. Empty for a shape.
  std::vector<std::filesystem::path> mesh_paths;
  /// For each body, how far its facets may lie from its true surfaces. Zero unless it is from CAD.
  std::vector<double> error_bounds;
  /// For each body, what lets `find_clashes` refine those facets, or null.
  std::vector<std::shared_ptr<const detail::FacetedPart>> parts;
};

/// Reads a scene in JSON, and the mesh files that it names, which may be anywhere.
/// A FileError names the scene, and its cause begins with the field.
[[nodiscard]] ABUT_API SceneFile read_scene(const std::filesystem::path& path, Threads threads = {},
                                            const CadOptions& cad = {});

/// Reads a file that may hold either a mesh or a scene.
[[nodiscard]] ABUT_API std::variant<MeshFile, SceneFile> read_mesh_or_scene(
    const std::filesystem::path& path, Threads threads = {}, const CadOptions& cad = {});

/// Reads a table with x,y,z or x,y,z,qw,qx,qy,qz in each row, or in the order that a header gives.
[[nodiscard]] ABUT_API std::vector<Pose> read_poses(const std::filesystem::path& path);

/// Reads a table with u,v or u,v,angle in each row, the angle in radians.
[[nodiscard]] ABUT_API std::vector<Pose2> read_curve_poses(const std::filesystem::path& path);

}  // namespace abut
