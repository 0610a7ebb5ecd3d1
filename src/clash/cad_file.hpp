#pragma once

#include <filesystem>
#include <optional>

#include "abut/assembly.hpp"
#include "abut/cad.hpp"

namespace abut::detail {

/// What a STEP, IGES or IFC file holds, or nothing if it is none of them. Throws FileError.
std::optional<cad::Model> read_cad_file(const std::filesystem::path& path,
                                        const AssemblyOptions& options);

/// Tessellates each part once, and adds a body for each instance, its lengths times `scale`.
/// `origin` names the file. Throws FileError if that gives none.
void add_cad_model(cad::Model model, const Member& origin, double scale,
                   const AssemblyOptions& options, Assembly& assembly);

}  // namespace abut::detail
