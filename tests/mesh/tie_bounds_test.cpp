// The bounds that settle ties must never exceed the kernel's answer, even by its last bit.

#include <gtest/gtest.h>

#include <set>
#include <string_view>

#include "mesh/mesh_data.hpp"
#include "support/awkward.hpp"
#include "support/random.hpp"
#include "tree/flat_leaves.hpp"
#include "tree/height_bound.hpp"
#include "tree/hull_bound.hpp"

namespace abut::test {
namespace {

using namespace detail;

// One of the boxes on a random way down the tree, below the root.
std::uint32_t random_box(const BoxTree& tree, Random& random) {
  std::uint32_t box = 0;
  do {
    const BoxRange range = tree.boxes_in(tree.child(box));
    box = range.first + static_cast<std::uint32_t>(random.bits() % (range.last - range.first));
  } while (tree.child(box) != 0 && random.integer(0, 2) > 0);
  return box;
}

double least_distance_in(const PlacedFacets<3>& a, const PlacedFacets<3>& b,
                         const BoxIndices& boxes) {
  ClosestPair best = {{infinity}};
  a.placed.tree.all_facets(boxes[0], [&](std::uint32_t i) {
    return b.placed.tree.all_facets(boxes[1], [&](std::uint32_t j) {
      offer_pair(a, i, b, j, best);
      return true;
    });
  });
  return best.reach;
}

TEST(TieBounds, NeverExceedTheKernelAndOftenEqualIt) {
  constexpr int trials = 120;
  Random random(3);
  std::size_t equal = 0;
  for (const auto& [name, make] : awkward_cases) {
    const PosedPair pair = make(random.integer(40, 90));
    const PlacedFacets<3> a = place(pair.a, pair.pose_a);
    const PlacedFacets<3> b = place(pair.b, pair.pose_b);
    const double scale =
        unit_scale(max_abs(merged(world_bounds(a.placed), world_bounds(b.placed))));
    HullBound hulls(a, b, scale);
    HeightBound heights(a, b, scale);
    hulls.fund(max_facets);
    heights.fund(max_facets);
    for (int trial = 0; trial < trials; ++trial) {
      const BoxIndices boxes = {random_box(a.placed.tree, random),
                                random_box(b.placed.tree, random)};
      const double least = least_distance_in(a, b, boxes);
      const Vec3 guess = trial % 2 == 0 ? random.direction() : a.placed.rotation * Vec3{0, 0, 1};
      const std::optional<HullGap> gap = hulls.between(boxes, guess, least);
      if (!gap) continue;
      ASSERT_LE(gap->bound, least) << name << ", " << trial;
      equal += gap->bound == least && least > 0 ? 1 : 0;
      for (const Vec3& direction : {guess, gap->direction}) {
        heights.aim(direction);
        ASSERT_LE(heights.between(boxes), least) << name << ", " << trial;
      }
    }
  }
  EXPECT_GT(equal, awkward_cases.size() * trials / 5);
}

std::uint32_t random_leaf(const BoxTree& tree, Random& random) {
  for (;;) {
    const std::uint32_t box = random_box(tree, random);
    if (tree.child(box) != 0 && tree.nodes[tree.child(box)].child == Slots<std::uint32_t>{})
      return box;
  }
}

TEST(TieBounds, FlatLeavesPassEveryPairThatWinsAndFewOthers) {
  Random random(4);
  std::size_t needless = 0;
  std::size_t losing = 0;
  for (const AwkwardCase& awkward : awkward_cases) {
    const std::string_view name = awkward.name;
    const PosedPair pair = awkward.make(random.integer(40, 60));
    const PlacedFacets<3> a = place(pair.a, pair.pose_a);
    const PlacedFacets<3> b = place(pair.b, pair.pose_b);
    FlatLeaves flat(a, b,
                    unit_scale(max_abs(merged(world_bounds(a.placed), world_bounds(b.placed)))));
    for (int trial = 0; trial < 30; ++trial) {
      const BoxIndices leaves = {random_leaf(a.placed.tree, random),
                                 random_leaf(b.placed.tree, random)};
      // Every nearest pair wins: by the tie rule, or by one ulp.
      const double least = least_distance_in(a, b, leaves);
      const ClosestPair best = trial % 2 == 0
                                   ? ClosestPair{{least}}
                                   : ClosestPair{{std::nextafter(least, infinity), 0, 0}};
      std::set<std::pair<std::uint32_t, std::uint32_t>> passed;
      flat.visit_pairs(leaves, a.placed.rotation * Vec3{0, 0, 1}, best,
                       [&](const BoxIndices& boxes) {
                         passed.emplace(a.placed.tree.least_facet(boxes[0]),
                                        b.placed.tree.least_facet(boxes[1]));
                       });
      a.placed.tree.all_facets(leaves[0], [&](std::uint32_t i) {
        return b.placed.tree.all_facets(leaves[1], [&](std::uint32_t j) {
          ClosestPair alone = {{infinity}};
          offer_pair(a, i, b, j, alone);
          const bool wins = best.is_beaten_by(alone.reach, i, j);
          EXPECT_TRUE(!wins || passed.contains({i, j})) << name << ", " << trial;
          if (wins || name != "sheets 0.1 apart, turned") return true;
          ++losing;
          needless += passed.count({i, j});
          return true;
        });
      });
    }
  }
  EXPECT_LT(needless, losing / 2);
}

}  // namespace
}  // namespace abut::test
