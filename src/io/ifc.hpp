#pragma once

#include <filesystem>

#include "abut/assembly.hpp"
#include "abut/cad.hpp"

namespace abut::detail {

/// The elements of an IFC model, in metres. Throws Error with the cause alone.
cad::Model read_ifc(const std::filesystem::path& path, const AssemblyOptions& options);

}  // namespace abut::detail
