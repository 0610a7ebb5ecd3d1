#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "abut/mesh.hpp"

namespace abut::detail {

/// What is left of a facet once its buried parts are gone. Of flush facets, the earliest has what
/// they share.
struct CutFacet {
  struct Piece {
    /// Wound as the facet is. New corners are rounded.
    Triangle triangle;
    /// 1 if the solid is behind its normal, -1 if it is ahead, and 0 if it is on neither side.
    int outward;
  };

  std::vector<Piece> pieces;
  /// The pieces are all of the facet, and that has an area.
  bool is_whole = false;
};

/// Cuts each facet where others meet it, in order. It visits none, and returns false, if the mesh
/// is one shell that does not meet itself.
bool cut_facets(const Mesh& mesh, const std::function<void(std::uint32_t, const CutFacet&)>& visit);

}  // namespace abut::detail
