#include <gtest/gtest.h>

#include "abut/bodies.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using Labels = std::vector<std::uint32_t>;

// The body of each box in a mesh made of boxes.
Labels box_bodies(std::initializer_list<Mesh> boxes) {
  const Bodies bodies = find_bodies(joined(boxes));
  Labels labels;
  for (std::size_t facet = 0; facet < bodies.facet_body.size(); ++facet) {
    if (facet % 12 == 0) labels.push_back(bodies.facet_body[facet]);
    EXPECT_EQ(bodies.facet_body[facet], labels.back());
  }
  EXPECT_EQ(bodies.count, std::ranges::max(labels) + 1);
  return labels;
}

Mesh hollow(double low, double high) { return inside_out(cube_mesh(low, high)); }

TEST(Bodies, ClosedShellsStayApartWhateverTheyShare) {
  EXPECT_EQ(box_bodies({cube_mesh(0, 1), cube_mesh(1, 2), cube_mesh(5, 6)}), (Labels{0, 1, 2}));
  for (const Mesh& other : {box_mesh({1, 1, 0}, {2, 2, 1}), box_mesh({1, 0, 0}, {2, 1, 1}),
                            box_mesh({0, 0, 0}, {3, 0.5, 1}), cube_mesh()}) {
    EXPECT_EQ(box_bodies({cube_mesh(), other, other}), (Labels{0, 1, 2}));
    EXPECT_EQ(box_bodies({inside_out(cube_mesh()), inside_out(other)}), (Labels{0, 1}));
  }
  const Mesh pipe = joined({cube_mesh(0, 9), hollow(1, 8)});
  EXPECT_EQ(box_bodies({pipe, pipe}), (Labels{0, 0, 1, 1}));
}

TEST(Bodies, PartsJoinOnlyWhereTheyAreOpen) {
  const auto count = [](const Mesh& mesh, std::vector<std::uint32_t> starts) {
    return find_bodies(Mesh(triangles_of(mesh), {.part_starts = std::move(starts)})).count;
  };
  EXPECT_EQ(count(cube_mesh(), {2, 4, 6, 8, 10}), 1);
  EXPECT_EQ(count(joined({cube_mesh(0, 9), hollow(1, 8)}), {12}), 2);
  EXPECT_EQ(count(joined({cube_mesh(0, 9), hollow(0, 9)}), {12}), 2);
  EXPECT_EQ(refused_field([&] { return count(cube_mesh(), {4, 2}); }), "part_starts");
}

TEST(Bodies, EqualCoordinatesAreOneVertex) {
  const Mesh square({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, -0.0, 0}, {1, 1, 0}, {0, 1, 0}},
                    {{0, 1, 2}, {3, 4, 5}, {4, 4, 4}});
  EXPECT_EQ(find_bodies(square).count, 1);
}

TEST(Bodies, WindingTellsACavityFromABuriedPart) {
  EXPECT_EQ(box_bodies({cube_mesh(0, 9), hollow(1, 8)}), (Labels{0, 0}));
  EXPECT_EQ(box_bodies({hollow(0, 9), cube_mesh(1, 8)}), (Labels{0, 0}));
  EXPECT_EQ(box_bodies({cube_mesh(0, 9), cube_mesh(1, 8)}), (Labels{0, 1}));
  EXPECT_EQ(box_bodies({cube_mesh(0, 9), cube_mesh(1, 8), hollow(2, 7)}), (Labels{0, 1, 1}));
}

TEST(Bodies, AnIslandInACavityIsABodyWithCavitiesOfItsOwn) {
  EXPECT_EQ(box_bodies({hollow(3, 6), hollow(1, 8), cube_mesh(0, 9), cube_mesh(2, 7)}),
            (Labels{0, 1, 1, 0}));
}

TEST(Bodies, ACavityIsFoundAtEitherEndOfABodyLongerThanTheLargest) {
  const Mesh bar = box_mesh({0, 0, 0}, {1000, 3, 3});
  const Mesh far_cavity = inside_out(box_mesh({998, 1, 1}, {999, 2, 2}));
  EXPECT_EQ(box_bodies({hollow(1, 2), cube_mesh(-90, -1), bar, far_cavity}), (Labels{0, 1, 0, 0}));
}

TEST(Bodies, ACavityMayTouchTheWallButNotLeave) {
  EXPECT_EQ(box_bodies({cube_mesh(0, 9), inside_out(box_mesh({0, 1, 1}, {2, 2, 2}))}),
            (Labels{0, 0}));
  EXPECT_EQ(box_bodies({cube_mesh(0, 9), hollow(1, 10)}), (Labels{0, 1}));
  const Mesh ring = torus_mesh(2, 0.5, 8);
  EXPECT_EQ(find_bodies(joined({ring, hollow(-0.2, 0.2)})).count, 2);
  EXPECT_EQ(
      find_bodies(joined({ring, inside_out(box_mesh({-2, -0.1, -0.1}, {2, 0.1, 0.1}))})).count, 2);
  EXPECT_EQ(find_bodies(joined({ring, inside_out(torus_mesh(2, 0.2, 8))})).count, 1);
}

TEST(Bodies, AnOpenShellMayHaveACavity) {
  std::vector<Triangle> open = triangles_of(cube_mesh(0, 9));
  open.pop_back();
  EXPECT_EQ(find_bodies(joined({Mesh(open), hollow(1, 8)})).count, 1);
}

TEST(ClosePairs, AmongOneMeshsBodiesFacetsKeepTheirNumbers) {
  const Mesh mesh = joined({cube_mesh(), cube_mesh(7, 8), box_mesh({2, 3, 3}, {4, 4, 4})});
  EXPECT_TRUE(close_pairs(mesh, 3).empty());
  EXPECT_EQ(close_pairs(mesh, 3.5),
            (std::vector<ClosePair>{{0, 2, {3, false, 2, 24, {1, 1, 1}, {2, 3, 3}}}}));
  EXPECT_EQ(close_pairs(mesh, INFINITY).size(), 3);
  EXPECT_EQ(triangles_of(split_bodies(mesh).at(1)), triangles_of(cube_mesh(7, 8)));
}

TEST(ClosePairs, EqualTheLoopOverAllPairs) {
  Random random(1);
  std::vector<Mesh> meshes;
  std::vector<Pose> poses;
  for (int i = 0; i < 60; ++i) {
    meshes.push_back(i % 2 == 0 ? box_mesh({1, 0, 0}, {3, 0.2, 0.5})
                                : sphere_mesh(random.uniform(0.1, 1), 4));
    poses.push_back(random.pose(4));
  }
  std::vector<ClosePair> expected;
  for (std::size_t a = 0; a < meshes.size(); ++a) {
    for (std::size_t b = a + 1; b < meshes.size(); ++b) {
      const MeshDistance found = distance(meshes[a], poses[a], meshes[b], poses[b]);
      if (found.distance < 0.7) expected.push_back({a, b, found});
    }
  }
  EXPECT_GT(expected.size(), 30);
  EXPECT_EQ(close_pairs(meshes, poses, 0.7), expected);
  EXPECT_EQ(close_pairs(meshes, poses, 0.7, {1}), expected);
  EXPECT_EQ(refused_field([&] { return close_pairs(meshes, std::span(poses).first(3), 1); }),
            "poses");
}

}  // namespace
}  // namespace abut::test
