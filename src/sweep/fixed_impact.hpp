#pragma once

#include <cstdint>
#include <optional>

#include "body/fixed_pieces.hpp"

namespace abut::detail {

/// Where a piece stops a moving shape. Times and lengths count raw units.
struct FixedImpact {
  /// The exact time, rounded down.
  std::int64_t time = 0;
  /// The signed distance at the raw time at which the normal and the point were taken.
  double distance = 0;
  Vec3 normal;
  /// On the piece, measured from the shape's first position.
  Vec3 point;
};

/// The impact of a shape that does not overlap the piece at first, unless it comes after `latest`.
/// `fixed::cast_shape` says what stops a shape. The caller holds StrictFloats.
std::optional<FixedImpact> first_impact(const FixedPiece& shape, const fixed::Vec3& move,
                                        const FixedPiece& piece, std::int64_t latest);

}  // namespace abut::detail
