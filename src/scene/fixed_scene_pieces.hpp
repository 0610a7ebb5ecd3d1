#pragma once

#include <vector>

#include "abut/fixed_scene.hpp"
#include "body/fixed_pieces.hpp"

namespace abut::detail {

/// By ascending id: the bodies that the filter admits and whose `twin_bounds` meet the box. They
/// stay until the scene changes.
std::vector<const fixed::SceneBody*> bodies_near(const fixed::Scene& scene,
                                                 const fixed::Filter& filter, const Bounds& box);

/// `add_pieces_near` for each of those bodies.
void add_pieces_near(const fixed::Scene& scene, const fixed::Filter& filter, const Bounds& box,
                     std::vector<FixedPiece>& pieces);

}  // namespace abut::detail
