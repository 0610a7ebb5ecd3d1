#include <utility>

#include "slide/wander.hpp"
#include "slide/worked.hpp"

namespace abut::test {
namespace {

class RoughLevel : public BothNumbers {};
INSTANTIATE_TEST_SUITE_P(, RoughLevel, both_numbers);

TEST_P(RoughLevel, NoRandomMoveEndsInOverlapOrPassesThrough) {
  const Terrain terrain(30);
  const Wandering tally = wander(course.add(fenced(terrain)), terrain, 1200, 1);
  EXPECT_GT(tally.hits, tally.moves / 2);
  EXPECT_EQ(tally.overlaps, 0);
  EXPECT_EQ(tally.passes, 0);
}

TEST_P(RoughLevel, AFallingShapeOnlyGoesDownAndComesToRest) {
  course.add(fenced(Terrain(10)));
  Random random(2);
  for (const Shape& shape : bounded_shapes(0.5)) {
    Mover mover(shape, {{random.uniform(1, 4), 6.5, random.uniform(1, 4)}, random.rotation()});
    Vec3 last = mover.pose.position.vec();
    bool is_at_rest = false;
    for (int tick = 0; tick < 2000 && !is_at_rest; ++tick) {
      const Vec3 next = course.slide(mover, {0, -4, 0}).position;
      ASSERT_LE(next.y, last.y + 1e-7);
      is_at_rest = std::exchange(last, next) == next;
    }
    EXPECT_TRUE(is_at_rest) << shape.description().index() << last;
  }
}

}  // namespace
}  // namespace abut::test
