#pragma once

#include <string>

#include "abut/mesh.hpp"

namespace abut::bench {

/// A file, or a mesh of libcgal-demo, at unit size, with each facet split into four `subdivisions`
/// times. New vertices are lifted toward a smooth surface, so the small facets are not coplanar.
Mesh sample_mesh(const std::string& name, int subdivisions);

}  // namespace abut::bench
