#pragma once

#include "abut/assembly.hpp"
#include "io/cad_file.hpp"

namespace abut::detail {

/// Tessellates each part once, and adds a body for each instance, its lengths times `scale`.
/// `origin` names the file. Throws FileError if that gives none.
void add_cad_model(cad::Model model, const Member& origin, double scale,
                   const AssemblyOptions& options, Assembly& assembly);

}  // namespace abut::detail
