#pragma once

#include "io/collada_document.hpp"

namespace abut::detail::io {

/// Adds these points, three numbers each, and the faces that the primitives of a `<mesh>` make of
/// them.
void add_collada_mesh(Sources& sources, const ColladaDocument& document, Element mesh,
                      std::span<const double> coordinates, MeshBuilder& meshes);

}  // namespace abut::detail::io
