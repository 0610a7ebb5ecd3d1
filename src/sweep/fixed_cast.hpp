#pragma once

#include <functional>
#include <vector>

#include "abut/fixed_cast.hpp"
#include "abut/geometry.hpp"

namespace abut::detail {

struct CastTarget {
  fixed::BodyRef body;
  const fixed::Pose* pose;
  std::size_t id = 0;
};

/// By ascending id, at least the bodies whose `twin_bounds` meet a box.
using TargetsNear = std::function<std::vector<CastTarget>(const Bounds& box)>;

std::optional<fixed::ShapeHit> cast_shape_among(const fixed::Shape& shape, const fixed::Pose& pose,
                                                const fixed::Vec3& move,
                                                const TargetsNear& targets);

std::vector<std::optional<fixed::ShapeHit>> cast_shapes_among(const fixed::Shape& shape,
                                                              std::span<const fixed::Pose> poses,
                                                              std::span<const fixed::Vec3> moves,
                                                              const TargetsNear& targets,
                                                              Threads threads);

}  // namespace abut::detail
