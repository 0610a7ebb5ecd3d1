#pragma once

#include "convex/filter/pair.hpp"

// One solver for each pairing of core kinds, the base's first. Each returns whether it has filled
// `contact` with a proven answer.
namespace abut::detail::floating {

/// The other core is a point or a polytope.
bool solve_polytopes(const Pair& pair, CoreContact& contact);

/// Both are solid boxes. `solve_polytopes` tries this first.
bool solve_boxes(const Pair& pair, CoreContact& contact);

/// For two solid boxes, h |h| at the face of M with the least h. In overlap that is the least of
/// all.
double least_face_height(const Pair& pair);

bool solve_polytope_round(const Pair& pair, CoreContact& contact);

bool solve_rounds(const Pair& pair, CoreContact& contact);

}  // namespace abut::detail::floating
