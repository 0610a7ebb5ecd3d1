#pragma once

#include "abut/io.hpp"
#include "io/faceted_part.hpp"

namespace abut::detail {

/// All the bodies of a STEP, IGES or IFC file, as one part.
struct CadMesh {
  MeshFormat format;
  double metres_per_unit;
  std::shared_ptr<const FacetedPart> part;
  /// Of the mesh's parts.
  std::vector<std::string> names;

  [[nodiscard]] MeshFile file() const;
};

/// Nothing if the file is in none of those formats. Throws FileError, also for a single part that
/// cannot be read, and InvalidInput for the deflection or the scale.
std::optional<CadMesh> read_cad_mesh(const std::filesystem::path& path, const CadOptions& options,
                                     const Vec3& scale = {1, 1, 1},
                                     Inside inside = Inside::inferred);

}  // namespace abut::detail
