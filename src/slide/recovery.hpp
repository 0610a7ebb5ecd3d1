#pragma once

#include <optional>

#include "slide/surroundings.hpp"

// Ways out of an overlap. Each gives nothing if it finds none.
namespace abut::detail::sliding {

/// The nearest place at which no obstacle fails the test: `place` itself, or one a skin clear.
std::optional<Vec3> pushed_out(Surroundings& around, const Vec3& place, Surroundings::Test test);

/// For when the obstacles' normals are no guide: the shape is in a seam, or inside a mesh and clear
/// of its facets. It tries a few directions, for at most the shape's size.
std::optional<Vec3> probed_out(Surroundings& around, const Vec3& place, const Vec3& up);

}  // namespace abut::detail::sliding
