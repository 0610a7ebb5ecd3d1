#pragma once

#include <array>
#include <string>
#include <vector>

#include "abut/mesh.hpp"

// One mesh in each format, as exporters write it.
namespace abut::bench {

struct FloatMesh {
  std::vector<std::array<float, 3>> vertices;
  std::vector<Facet> facets;
};

void write_glb(const FloatMesh& mesh, const std::string& path);
/// With its buffer inside it, in Base64.
void write_gltf(const FloatMesh& mesh, const std::string& path);
void write_collada(const FloatMesh& mesh, const std::string& path);
void write_three_mf(const FloatMesh& mesh, const std::string& path);

}  // namespace abut::bench
