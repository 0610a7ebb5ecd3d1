#pragma once

#include <functional>

#include "mesh/mesh_data.hpp"

namespace abut::detail {

/// Takes two facets, the smaller first, and says whether to go on.
using SelfVisitor = std::function<bool(std::uint32_t, std::uint32_t)>;

/// The facets, with the first of each set of equal vertices in place of the others.
std::vector<Facet> welded_facets(const MeshData& mesh);

/// Visits, in any order and from any thread, each two facets that have a common point outside the
/// hull of their shared corners or share all three, and a few others. Two corners are shared if
/// they have one name, which only equal corners may. False if a visit ended the search.
bool search_self(const MeshData& mesh, std::span<const Facet> names, Threads threads,
                 const SelfVisitor& visit);

}  // namespace abut::detail
