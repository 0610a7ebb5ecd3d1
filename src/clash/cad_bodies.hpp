#pragma once

#include "abut/assembly.hpp"
#include "io/cad_file.hpp"

namespace abut::detail {

/// A body with `is_surface`, which is not in the assembly yet.
struct LooseSurface {
  Member member;
  Pose pose;
  std::vector<BodyId> solids;
};

/// Tessellates each part once, and adds a body for each instance, its lengths times `scale`.
/// `origin` names the file. Throws FileError if that gives none.
void add_cad_model(cad::Model model, const Member& origin, double scale,
                   const AssemblyOptions& options, Assembly& assembly,
                   std::vector<LooseSurface>& surfaces);

}  // namespace abut::detail
