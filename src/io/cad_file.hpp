#pragma once

#include <filesystem>
#include <optional>

#include "abut/assembly.hpp"
#include "abut/cad.hpp"
#include "abut/io.hpp"

namespace abut::detail {

struct CadFile {
  MeshFormat format;
  cad::Model model;
};

/// What a STEP, IGES or IFC file holds, or nothing if it is none of them. Throws FileError.
std::optional<CadFile> read_cad_file(const std::filesystem::path& path,
                                     const AssemblyOptions& options);

/// In the model's unit: its numbers are not to be trusted below this. Modellers take points as one
/// that are 1e-5 mm apart, or 1e-5 m in a building, and a deep assembly adds up such errors.
inline double precision_of(const cad::Model& model) {
  return model.metres_per_unit == 1 ? 5e-6 : 1e-4;
}

inline Matrix3 linear_part(const Matrix4& placement) {
  const auto& [x, y, z, w] = placement;
  return {{{x[0], x[1], x[2]}, {y[0], y[1], y[2]}, {z[0], z[1], z[2]}}};
}

inline Vec3 shift_part(const Matrix4& placement) {
  return {placement[0][3], placement[1][3], placement[2][3]};
}

}  // namespace abut::detail
