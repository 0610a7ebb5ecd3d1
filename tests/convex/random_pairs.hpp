#pragma once

#include <cstdint>
#include <string>

#include "abut/proximity.hpp"
#include "support/random.hpp"

namespace abut::test {

/// The bounded kinds are the first twelve of Shape::Description.
inline constexpr int bounded_kinds = 12;

enum class Style {
  /// Sizes and rotations with no coincidences.
  generic,
  /// Sizes in quarters and right angles, half of them then tilted by 1e-4 to 1e-15.
  aligned,
  /// Sizes of zero or 1e-6, and slivers.
  degenerate,
};

Shape random_shape(Random& random, int kind, Style style);

struct PosedPair {
  Shape a;
  Pose pose_a;
  Shape b;
  Pose pose_b;

  [[nodiscard]] Proximity query() const { return proximity(a, pose_a, b, pose_b); }

  /// As a line for `abut query`.
  [[nodiscard]] std::string json() const;
};

/// Gives the pair new poses, from well apart to concentric.
void scatter(Random& random, Style style, PosedPair& pair);

/// Moves `a` along the normal of `found` until, if the shapes are near enough for that normal to
/// hold, their signed distance is `distance`.
void slide(const Proximity& found, double distance, PosedPair& pair);

/// Two random kinds, scattered.
PosedPair random_pair(Random& random, Style style);

}  // namespace abut::test
