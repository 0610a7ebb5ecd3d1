#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "abut/mesh.hpp"

namespace abut::detail {

/// The facets of each group, in order, given each facet's group.
std::vector<std::vector<std::uint32_t>> facets_by_group(std::span<const std::uint32_t> facet_group,
                                                        std::size_t count);

/// A mesh of some of another's facets, in the order given.
Mesh submesh(const Mesh& mesh, std::span<const std::uint32_t> facets, Threads threads);

/// One for each list of facets.
std::vector<Mesh> submeshes(const Mesh& mesh, std::span<const std::vector<std::uint32_t>> facets,
                            Threads threads);

}  // namespace abut::detail
