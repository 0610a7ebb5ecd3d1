#pragma once

// The bodies of several files, as `abut clash` and `abut view` take them. In abut::io.

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abut/cad.hpp"
#include "abut/scene.hpp"

namespace abut {

namespace detail {
class FacetedPart;
}

/// Told now and then, on the calling thread, how many of some things are done. `noun` is plural.
using Progress = std::function<void(std::string_view noun, std::size_t done, std::size_t total)>;

struct LengthUnit {
  double metres;
  std::string_view name;
};

inline constexpr std::array<LengthUnit, 6> length_units = {
    {{1e-6, "µm"}, {1e-3, "mm"}, {1e-2, "cm"}, {1, "m"}, {0.0254, "in"}, {0.3048, "ft"}}};

/// One of those names, or else the unit in metres.
[[nodiscard]] ABUT_API std::string unit_name(double metres_per_unit);

/// What counts as one body in a mesh file.
enum class Split : std::uint8_t { bodies, names, files };

/// Where a body comes from.
struct Member {
  /// As its file gives it. It may be empty, or shared.
  std::string name;
  /// Its file. Empty for a shape.
  std::string path;
  /// Each facet's number in that file. Empty if the body is the whole file.
  std::vector<std::uint32_t> file_facets;
  /// Which of the given files brought it.
  std::size_t file = 0;
  /// These three come only from STEP, IGES and IFC. `part` lets `find_clashes` refine the facets.
  std::optional<cad::Color> color;
  cad::Element element;
  std::shared_ptr<const detail::FacetedPart> part;
  /// An open surface that comes with the solids of a STEP product, and stands out of them. It is a
  /// sheet, is not checked against those, and comes after all other bodies.
  bool is_surface = false;

  [[nodiscard]] std::size_t file_facet(std::size_t facet) const {
    return file_facets.empty() ? facet : file_facets[facet];
  }
};

/// The bodies of the files that the user has named. `members[i]` is body i of the scene.
struct ABUT_API Assembly {
  Scene scene;
  std::vector<Member> members;
  std::optional<double> metres_per_unit;
  bool has_several_files = false;
  /// What the user should know about how the files were taken, a sentence each.
  std::vector<std::string> notes;
  /// The parts that could not be read, each with its file and the cause. No check is whole with
  /// one.
  std::vector<std::string> left_out;

  /// A body's name, and its file's if the user gave several.
  [[nodiscard]] std::string label(BodyId id) const;
};

struct AssemblyOptions {
  std::optional<Split> split;
  /// In metres. Files that state another unit are converted to it.
  std::optional<double> unit;
  Threads threads;
  Inside inside = Inside::inferred;
  /// Without `unit`, files in different units are refused, or with this converted to the first's.
  bool converts_to_first_unit = false;
  /// A part that cannot be read is an error, or with this is listed in `Assembly::left_out`.
  bool allows_left_out = false;
  /// They place the first files.
  std::vector<Pose> poses;
  /// For IFC: an interpreter that has the package abut[ifc]. Without it, the one in ABUT_PYTHON.
  std::filesystem::path python;
  Progress progress;
};

/// Reads mesh, STEP, IGES and IFC files, or one scene file. "-" is standard input.
/// Throws Error or FileError.
[[nodiscard]] ABUT_API Assembly read_assembly(std::span<const std::string> paths,
                                              const AssemblyOptions& options);

}  // namespace abut
