#pragma once

#include <cstdint>
#include <vector>

#include "abut/abut.hpp"
#include "support/random.hpp"

namespace abut::test {

/// Seeded input that is put together from integers, so that no compiler flag or floating-point mode
/// of the host can change it.
class Inputs {
 public:
  /// Sizes are about 2^exponent. Aligned ones are quarters of that, at right angles or nearly so,
  /// and often touch or tie.
  Inputs(std::uint64_t seed, int exponent, bool aligned)
      : random_(seed), exponent_(exponent), aligned_(aligned) {}

  /// From `low` to `high` quarters of the size.
  double length(int low, int high);
  Vec3 point(int reach);
  Vec3 direction();
  Pose pose(int reach);
  std::vector<Pose> poses(int count, int reach);

  /// `kind` is an index into Shape::Description, of one of the twelve bounded ones.
  Shape shape(int kind);

  /// A ball, a drum of long facets, a box, and a soup of triangles.
  std::vector<Mesh> meshes(Threads threads);
  Curve curve();

 private:
  Random random_;
  int exponent_;
  bool aligned_;
};

/// Generic and aligned at size 1, then among the subnormals, then near the largest coordinates.
std::vector<Inputs> all_styles(std::uint64_t seed);

}  // namespace abut::test
