#include "mesh/submesh.hpp"

#include "mesh/mesh_data.hpp"
#include "runtime/parallel.hpp"

namespace abut::detail {

std::vector<std::vector<std::uint32_t>> facets_by_group(std::span<const std::uint32_t> facet_group,
                                                        std::size_t count) {
  std::vector<std::vector<std::uint32_t>> groups(count);
  for (std::uint32_t facet = 0; facet < facet_group.size(); ++facet)
    groups[facet_group[facet]].push_back(facet);
  return groups;
}

Mesh submesh(const Mesh& mesh, std::span<const std::uint32_t> facets, Threads threads) {
  std::vector<Triangle> triangles;
  triangles.reserve(facets.size());
  for (const std::uint32_t facet : facets) triangles.push_back(MeshData::of(mesh).triangle(facet));
  return Mesh(triangles, {.threads = threads, .inside = mesh.inside()});
}

std::vector<Mesh> submeshes(const Mesh& mesh, std::span<const std::vector<std::uint32_t>> facets,
                            Threads threads) {
  std::vector<Mesh> parts(facets.size(), mesh);
  parallel_for(parts.size(), 1, threads, [&](std::size_t i) {
    if (facets[i].size() < mesh.facets().size()) parts[i] = submesh(mesh, facets[i], threads);
  });
  return parts;
}

}  // namespace abut::detail
