// The trees must change no bit of the loop over all pairs, whichever vector code builds and walks
// them.

#include <gtest/gtest.h>

#include <filesystem>

#include "abut/closest_points.hpp"
#include "abut/io.hpp"
#include "mesh/mesh_data.hpp"
#include "support/awkward.hpp"
#include "support/placing.hpp"
#include "support/targets.hpp"
#include "tree/tie_search.hpp"

namespace abut::test {
namespace {

using namespace detail;

using PosePairs = std::vector<std::pair<Pose, Pose>>;

// Few pairs never reach the search for ties, so this starts there.
ClosestPair closest_by_tie_search(const PlacedFacets<3>& a, const PlacedFacets<3>& b,
                                  double reach) {
  ClosestPair best = {{reach}};
  search_ties(a, b, false, best,
              [&](std::uint32_t i, std::uint32_t j) { offer_pair(a, i, b, j, best); });
  return best;
}

void expect_same_as_loop(const Mesh& mesh_a, const Mesh& mesh_b, const PosePairs& poses) {
  std::vector<MeshDistance> expected;
  for (const auto& [p, q] : poses) expected.push_back(brute_force_distance(mesh_a, p, mesh_b, q));
  on_every_target([&] {
    const Mesh a = mesh_a.moved({});
    const Mesh b = mesh_b.moved({});
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const auto& [p, q] = poses[i];
      const double above = std::nextafter(expected[i].distance, INFINITY);
      ASSERT_EQ(distance(a, p, b, q), expected[i]) << i;
      ASSERT_EQ(distance_below(a, p, b, q, above), expected[i]) << i;
      const ClosestPair tie = closest_by_tie_search(place(a, p), place(b, q), above);
      ASSERT_EQ(tie.facet_a, expected[i].facet_a) << i;
      ASSERT_EQ(tie.facet_b, expected[i].facet_b) << i;
      ASSERT_EQ(intersects(a, p, b, q), expected[i].intersecting) << i;
      ASSERT_TRUE(closer_than(a, p, b, q, above)) << i;
      ASSERT_EQ(distance_below(a, p, b, q, expected[i].distance), std::nullopt) << i;
      if (!expected[i].intersecting) {
        ASSERT_EQ(closer_than(a, p, b, q, expected[i].distance), collides(a, p, b, q)) << i;
      }
    }
  });
}

PosePairs at_all_gaps(const Mesh& a, const Mesh& b, int count) {
  constexpr std::array gaps = {0.5, 0.05, 1e-3, 1e-9, -0.05};
  Random random(1);
  PosePairs poses;
  for (int i = 0; i < count; ++i) {
    const Pose both = random.pose(3);
    poses.emplace_back(both, compose(both, pose_at_gap(a, b, gaps[i % gaps.size()], random)));
  }
  return poses;
}

TEST(TreeAgainstLoop, SphereAndTorus) {
  const Mesh sphere = at_unit_size(sphere_mesh(1, 20));
  const Mesh torus = at_unit_size(torus_mesh(1, 0.3, 24));
  expect_same_as_loop(sphere, torus, at_all_gaps(sphere, torus, 30));
}

TEST(TreeAgainstLoop, TwoScannedMeshesUnderTwentyMotions) {
  const std::filesystem::path folder = ABUT_SAMPLE_MESHES;
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "libcgal-demo's data is not installed";
  const Mesh dragon = at_unit_size(read_mesh(folder / "ChineseDragon-10kv.off"));
  const Mesh cow = at_unit_size(read_mesh(folder / "cow.off"));
  expect_same_as_loop(dragon, cow, at_all_gaps(dragon, cow, 20));
}

TEST(TreeAgainstLoop, FlatSheetsOnWhichEveryFacetTies) {
  const auto sheet = [](int steps) {
    return grid_mesh(steps, steps, [](double u, double v) { return Vec3{u, v, 0}; });
  };
  const Pose tilt = {{1, 2, 3}, {4, 3, 2, 1}};
  PosePairs poses;
  for (const double gap : {0.1, 1e-12, 0.0}) {
    const Pose above = {.position = {0.25, 0.013, gap}};
    poses.insert(poses.end(), {{{}, above}, {tilt, compose(tilt, above)}});
  }
  expect_same_as_loop(sheet(12), sheet(9), poses);
}

TEST(TreeAgainstLoop, AwkwardGeometry) {
  for (const auto& [name, make] : awkward_cases) {
    SCOPED_TRACE(name);
    const auto [a, pose_a, b, pose_b] = make(100);
    expect_same_as_loop(a, b, {{pose_a, pose_b}});
  }
}

// The facets in another order, so that the first of a tie can be anywhere.
Mesh shuffled(const Mesh& mesh, double scale, Random& random) {
  std::vector<Triangle> triangles = triangles_of(mesh);
  for (std::size_t i = triangles.size(); i > 1; --i)
    std::swap(triangles[i - 1], triangles[random.bits() % i]);
  return Mesh(triangles, {.scale = {scale, scale, scale}});
}

TEST(TreeAgainstLoop, AwkwardGeometryShuffledScaledAndTurnedAgain) {
  Random random(5);
  for (std::size_t i = 0; i < 2 * awkward_cases.size(); ++i) {
    const auto [a, pose_a, b, pose_b] =
        awkward_cases[i % awkward_cases.size()].make(random.integer(24, 150));
    const double scale = std::array{1.0, 3.0, 1e-7, 1e60, 1e-200}[random.integer(0, 4)];
    const Pose both = i % 2 == 0 ? random.pose(scale) : Pose{.rotation = {1, 1, 0, 0}};
    const auto again = [&](const Pose& pose) {
      return compose(both, {scale * pose.position.vec(), pose.rotation});
    };
    const Mesh first = shuffled(a, scale, random);
    const Mesh second = shuffled(b, scale, random);
    ASSERT_EQ(distance(first, again(pose_a), second, again(pose_b)),
              brute_force_distance(first, again(pose_a), second, again(pose_b), {1}))
        << i;
  }
}

TEST(TreeAgainstLoop, MoreTiesThanTheQueueHolds) {
  const Mesh sheet = grid_mesh(100, 100, [](double u, double v) { return Vec3{u, v, 0}; });
  EXPECT_EQ(distance(sheet, {}, sheet, {.position = {0, 0, 500}}),
            (MeshDistance{500, false, 0, 0, {0, 0, 0}, {0, 0, 500}}));
}

// From near its centre a sphere's boxes all seem nearer than its facets, so the search runs out of
// rows.
TEST(TreeAgainstLoop, MoreNearBoxesThanTheSearchHasRows) {
  const Mesh sphere = sphere_mesh(1, 100);
  const Mesh speck = cube_mesh(0, 1e-6);
  Random random(8);
  expect_same_as_loop(sphere, speck, {{{}, random.pose(1e-4)}, {random.pose(1e-3), {}}});
}

// Needles, slivers, points and ordinary facets of many sizes.
Mesh random_soup(Random& random, int count, const Vec3& centre, double size) {
  std::vector<Triangle> triangles;
  for (int i = 0; i < count; ++i) {
    const Vec3 corner = random.point();
    const auto step = [&] {
      return random.integer(0, 9) == 0 ? Vec3{} : random.point(std::pow(10, -random.integer(0, 7)));
    };
    const Vec3 along = step();
    triangles.push_back({{corner, corner + along, corner + random.integer(0, 1) * along + step()}});
    for (Vec3& point : triangles.back().points) point = centre + size * point;
  }
  return Mesh(triangles);
}

TEST(TreeAgainstLoop, SoupsOfAnySizeAtAnyDistance) {
  Random random(2);
  for (int i = 0; i < 150 && !HasFailure(); ++i) {
    const double size = std::array{1.0, 1e-6, 1e70, 1e-200, 1e-318}[i % 5];
    const Vec3 centre = random.point(size * std::pow(10, 3 * random.integer(0, 4)));
    const double ratio = i % 3 == 0 ? std::pow(10, random.integer(-12, 12)) : 1;
    // Among subnormal numbers no box rules anything out, so more facets would show nothing more.
    const int most = size < 1e-308 ? 12 : 90;
    const Mesh a = random_soup(random, random.integer(1, most), centre, size);
    const Mesh b = random_soup(random, random.integer(1, most), {}, size * ratio);
    PosePairs poses;
    for (const double apart : {0.0, 2.0, 20.0, 40.0, 1e6, 1e13}) {
      const Pose p = random.pose(size);
      poses.emplace_back(
          p, Pose{p.to_world(centre) + apart * size * random.direction(), random.rotation()});
    }
    SCOPED_TRACE(i);
    expect_same_as_loop(a, b, poses);
  }
}

TEST(TreeAgainstLoop, EveryCornerIsFoundWhateverTheNumberOfFacets) {
  Random random(4);
  const Mesh dot({Vec3{}}, {{0, 0, 0}});
  for (int count = 1; count <= 140; ++count) {
    std::vector<Triangle> triangles(count);
    for (Triangle& triangle : triangles)
      triangle = {{random.point(), random.point(), random.point()}};
    const Mesh mesh(triangles);
    for (const Vec3& corner : mesh.vertices())
      ASSERT_TRUE(intersects(mesh, {}, dot, {corner})) << count;
  }
}

TEST(WarmStart, ChangesNoBitAlongAPathAtAnySpeed) {
  const Mesh torus = torus_mesh(1, 0.3, 14).moved({{5, 0, 0}});
  const Mesh sphere = sphere_mesh(0.4, 9).moved({{0, 0.3, 0}});
  Random random(6);
  MeshWarmStart warm;
  on_every_target([&] {
    for (const double speed : {0.0, 1e-7, 1e-4, 1e-3, 4e-3, 1e-2}) {
      Pose p = random.pose();
      const Pose start = speed == 1e-3 ? Pose{{28, 0, 0}} : Pose{Vec3{5, 0, 0} + random.point()};
      Pose q = compose(p, start);
      const auto step = [&] {
        return Pose{random.point(speed / 2),
                    Rotation::from_axis_angle(random.direction(), speed / 3)};
      };
      const std::array steps = {step(), step()};
      for (int frame = 0; frame < 60; ++frame) {
        p = compose(p, steps[0]);
        q = compose(q, steps[1]);
        ASSERT_EQ(distance(torus, p, sphere, q, warm), distance(torus, p, sphere, q))
            << speed << ", " << frame;
      }
    }
  });
}

TEST(WarmStart, SeesAFarPartSwingInAndTiesSlide) {
  const Mesh floor = sheet_mesh(200);
  const Mesh feet = joined({cube_mesh(0, 0.01), cube_mesh(0, 0.01).moved({{0.9, 0.9, 0.1}})});
  MeshWarmStart swinging;
  MeshWarmStart sliding;
  for (int frame = 0; frame < 60; ++frame) {
    const Pose swung = {{0, 0, 0.05}, Rotation::from_axis_angle({-1, 1, 0}, 0.0025 * frame)};
    ASSERT_EQ(distance(floor, {}, feet, swung, swinging), distance(floor, {}, feet, swung))
        << frame;
    const Pose slid = {{0.005 * frame, 0, 0.1}};
    ASSERT_EQ(distance(floor, {}, floor, slid, sliding), distance(floor, {}, floor, slid)) << frame;
  }
}

TEST(WarmStart, IsNotFooledByANewMeshAtAnOldAddress) {
  const Mesh torus = torus_mesh(1, 0.3, 12);
  MeshWarmStart warm;
  for (int steps = 12; steps > 2; --steps) {
    const Mesh sphere = sphere_mesh(0.5, steps);
    for (int again = 0; again < 2; ++again)
      EXPECT_EQ(distance(torus, {}, sphere, {{0.1, 0, 1}}, warm),
                distance(torus, {}, sphere, {{0.1, 0, 1}}));
  }
}

TEST(Tree, HasTheSameBitsOnEveryTargetAndNumberOfThreads) {
  const Mesh first = torus_mesh(1, 0.3, 40).moved({{1, 2, 3}, {4, 3, 2, 1}}, {1});
  const std::vector<BoxNode>& expected = MeshData::of(first).tree.nodes;
  on_every_target([&] {
    const Mesh again = first.moved({});
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(MeshData::of(again).tree.nodes)),
                                   std::as_bytes(std::span(expected))));
  });
}

TEST(Loop, ItsBoxTestChangesNothing) {
  Random random(3);
  for (int i = 0; i < 40; ++i) {
    const Mesh a = i % 2 == 0 ? sphere_mesh(1, 3) : random_soup(random, 30, {}, 1);
    const Mesh b = i % 2 == 0 ? cube_mesh().moved({.position = {i / 16.0, 0, 0}})
                              : random_soup(random, 30, random.point(2), 1);
    MeshDistance expected = {.distance = INFINITY};
    for (std::size_t j = 0; j < a.facets().size(); ++j) {
      for (std::size_t k = 0; k < b.facets().size(); ++k) {
        const auto [gap, on_a, on_b] = closest_points(a.triangle(j), b.triangle(k));
        if (gap < expected.distance) expected = {gap, gap == 0, j, k, on_a, on_b};
      }
    }
    EXPECT_EQ(brute_force_distance(a, {}, b, {}), expected) << i;
  }
}

}  // namespace
}  // namespace abut::test
