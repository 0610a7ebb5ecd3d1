#pragma once

#include <gtest/gtest.h>

#include "math/vec.hpp"
#include "slide/course.hpp"
#include "support/checks.hpp"

namespace abut::test {

/// Each test runs in doubles and in Q32.32.
class BothNumbers : public testing::TestWithParam<Numbers> {
 protected:
  /// A slide that must not end in overlap.
  Slide go(Mover& mover, const Vec3& move, const SlideOptions& options = {}) const {
    const Slide found = course.slide(mover, move, options);
    EXPECT_FALSE(found.stuck || course.overlaps(mover)) << "at " << found.position;
    return found;
  }
  Slide go(const Shape& shape, const Pose& pose, const Vec3& move,
           const SlideOptions& options = {}) const {
    Mover mover(shape, pose);
    return go(mover, move, options);
  }

  /// A box from its least corner to its greatest.
  void add_block(const Vec3& low, const Vec3& high) {
    using namespace detail;
    course.add(Box{0.5 * (high - low)}, {0.5 * (low + high)});
  }
  void add_floor() { add_block({-50, -1, -50}, {50, 0, 50}); }

  Course course{GetParam()};
};

inline testing::AssertionResult is_at(const Slide& found, const Vec3& expected,
                                      double within = 2e-7) {
  using namespace detail;
  if (max_abs(found.position - expected) <= within) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "ends at " << found.position << ", not " << expected;
}

inline const auto both_numbers = testing::Values(Numbers::doubles, Numbers::q32);

}  // namespace abut::test
