#pragma once

// STEP and IGES, in the shared library abut::cad. It needs Open CASCADE and none of abut's other
// libraries. `read_assembly` loads it when it meets such a file, so few programs need to link it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/mesh.hpp"
#include "abut/pose.hpp"

namespace abut::cad {

enum class Format : std::uint8_t { step, iges };

/// The facets that stand for one face of a part.
struct Face {
  std::uint32_t first_facet = 0;
  std::uint32_t facet_count = 0;
  /// How far they lie from the true surface, as measured at each facet's corners, the middles of
  /// its sides and its centre.
  double deflection = 0;
  /// Whether more facets would bring them nearer.
  bool is_curved = false;
};

struct Tessellation {
  std::vector<Vec3> vertices;
  /// They face outward, and neighbouring faces share the points of their edge.
  std::vector<Facet> facets;
  std::vector<Face> faces;
  /// If it has several bodies, the first facet of each after the first.
  std::vector<std::uint32_t> part_starts;
};

/// A solid or a sheet in its own frame, with its true surfaces. Threads may share it.
class ABUT_API Part {
 public:
  virtual ~Part() = default;

  /// `deflections` is what to aim for on each face. Infinity, or an empty list, asks for a coarse
  /// one. Throws Error if a face will not tessellate.
  [[nodiscard]] virtual Tessellation tessellate(std::span<const double> deflections) const = 0;
};

/// Red, green and blue in sRGB.
using Color = std::array<std::uint8_t, 3>;

/// What IFC says of a part of a building. Any of it may be empty.
struct Element {
  std::string guid;
  /// Its class and those above it, such as "IfcWallStandardCase", "IfcWall", "IfcBuildingElement".
  std::vector<std::string> classes;
  std::string storey;
};

/// A part at one place in the assembly.
struct Instance {
  /// Its path in the assembly's tree, such as "wrist:1/screw:2". In STEP and IGES no two are equal.
  std::string name;
  std::size_t part = 0;
  /// It may mirror or scale.
  Matrix4 placement{};
  std::optional<Color> color;
  Element element;
  /// Of an open surface in a STEP product: the instances of that product's solids, which come
  /// earlier.
  std::vector<std::size_t> beside;
};

/// What a file holds.
struct Model {
  /// STEP and IGES are converted to millimetres.
  double metres_per_unit = 0.001;
  std::vector<std::shared_ptr<const Part>> parts;
  std::vector<Instance> instances;
  /// What the file describes or refers to but could not be read, each with the cause.
  std::vector<std::string> left_out;
  /// How the file was taken, a sentence each.
  std::vector<std::string> notes;
};

/// Also reads the files that it refers to. Throws Error, with the cause alone, if it is damaged.
[[nodiscard]] ABUT_API Model read(const std::filesystem::path& path, Format format);

}  // namespace abut::cad

/// `read`, under a name that `dlsym` can find.
extern "C" ABUT_API void abut_cad_read(const std::filesystem::path& path, abut::cad::Format format,
                                       abut::cad::Model& model);
