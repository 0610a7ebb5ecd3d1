#include <gtest/gtest.h>

#include "abut/gradient.hpp"
#include "abut/overlap.hpp"
#include "abut/probes.hpp"
#include "overlap/parts.hpp"

namespace abut::test {
namespace {

using namespace detail;

// Each pair of boxes forbids an open box of moves. Each coordinate of the shortest move that none
// holds is zero or that of a side.
double enumerated_exit(const Boxes& a, const Vec3& position, const Boxes& b) {
  Boxes forbidden;
  std::array<std::vector<double>, 3> values = {{{0.0}, {0.0}, {0.0}}};
  for (const Bounds& p : a) {
    for (const Bounds& q : b) {
      forbidden.push_back(grown({q.min - p.max - position, q.max - p.min - position}, -1e-13));
      for (int axis = 0; axis < 3; ++axis) {
        values[axis].push_back(coordinate(q.min - p.max - position, axis));
        values[axis].push_back(coordinate(q.max - p.min - position, axis));
      }
    }
  }
  for (std::vector<double>& list : values) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  double least = infinity;
  for (const double x : values[0]) {
    for (const double y : values[1]) {
      for (const double z : values[2]) {
        const Vec3 move = {x, y, z};
        const auto holds = [&](const Bounds& box) { return contains(box, {move, move}); };
        if (norm(move) < least && std::ranges::none_of(forbidden, holds)) least = norm(move);
      }
    }
  }
  return least;
}

Proximity checked_exit(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                       const ExitOptions& options = {}) {
  const Proximity found = shortest_exit(a, pose_a, b, pose_b, options);
  if (found.relation != Relation::overlapping) return found;
  const Pose freed = {pose_a.position.vec() - found.distance * found.normal, pose_a.rotation};
  const double slack = 1e-8 + 1e-13 * max_abs(pose_a.position.vec());
  EXPECT_FALSE(closer_than(a, freed, b, pose_b, 0));
  EXPECT_NEAR(norm(found.normal), 1, 2e-14);
  EXPECT_LT(norm(found.point_a - found.point_b - found.distance * found.normal), slack);
  EXPECT_LT(std::abs(closest_surface_point(a, pose_a, found.point_a).signed_distance), slack);
  EXPECT_LT(std::abs(closest_surface_point(b, pose_b, found.point_b).signed_distance), slack);
  return found;
}

void expect_enumerated(const Boxes& a, const Vec3& position, const Boxes& b,
                       const Pose& frame = {}) {
  const double expected = enumerated_exit(a, position, b);
  const Proximity found = checked_exit(mesh_of(a), compose(frame, {position}), mesh_of(b), frame);
  EXPECT_TRUE(found.is_proven) << found.error_bound;
  EXPECT_NEAR(std::min(found.distance, 0.0), -expected,
              1e-9 + 1e-12 * max_abs(frame.position.vec()));
}

const Boxes slot = {{{-3, -2, -1}, {3, 2, 0}}, {{-3, -2, 0}, {-1, 2, 2}}, {{1, -2, 0}, {3, 2, 2}}};

Boxes square_ring(int axis) {
  Boxes boxes = {{{-2, -2, -0.25}, {2, -1.5, 0.25}},
                 {{-2, 1.5, -0.25}, {2, 2, 0.25}},
                 {{-2, -2, -0.25}, {-1.5, 2, 0.25}},
                 {{1.5, -2, -0.25}, {2, 2, 0.25}}};
  for (Bounds& box : boxes) {
    if (axis == 1) box = {{box.min.x, box.min.z, box.min.y}, {box.max.x, box.max.z, box.max.y}};
  }
  return boxes;
}

TEST(Exit, TheWorkedCases) {
  const auto exit = [](const Mesh& a, const Mesh& b) {
    return -checked_exit(a, {}, b, {}).distance;
  };
  EXPECT_NEAR(exit(box_mesh({0, 0, 0}, {4.05, 0.2, 3}), box_mesh({4, 0, 0}, {8, 0.2, 3})), 0.05,
              1e-12);
  EXPECT_NEAR(
      exit(box_mesh({-1, -0.2, -0.2}, {1, 0.2, 0.2}), box_mesh({-0.1, -2, -2}, {0.1, 2, 2})), 1.1,
      1e-12);
  EXPECT_NEAR(exit(box_mesh({-1, 0, 0}, {1, 0.1, 0.1}), box_mesh({0, -1, 0.08}, {0.1, 1, 0.18})),
              0.02, 1e-12);
  const Proximity shaft =
      checked_exit(tube_mesh(0, 0.21, 0.5, 32), {}, tube_mesh(0.2, 0.6, 0.21, 32), {});
  EXPECT_NEAR(shaft.distance, -0.71, 1e-9);
  EXPECT_TRUE(shaft.is_proven) << shaft.error_bound;
}

TEST(Exit, AKeyRingsAHookAndACavity) {
  const Boxes hook = {{{0, -0.2, 0}, {0.3, 0.2, 4}},
                      {{0, -0.2, 0}, {2, 0.2, 0.3}},
                      {{1.7, -0.2, 0}, {2, 0.2, 1.5}}};
  Boxes hollow;
  for (int axis = 0; axis < 3; ++axis) {
    hollow.push_back({{-4, -4, -4}, with_coordinate({4, 4, 4}, axis, -1)});
    hollow.push_back({with_coordinate({-4, -4, -4}, axis, 1), {4, 4, 4}});
  }
  for (const Pose& frame :
       {Pose{}, Pose{{1, 2, 3}, {4, 3, 2, 1}}, Pose{{5e5, -6e6, 9}, {9, 0, 0, 2}}}) {
    expect_enumerated({{{-0.9, -1, 0}, {0.9, 1, 3}}}, {0.3, 0, -0.1}, slot, frame);
    expect_enumerated({{{-1.1, -1, 0}, {1.1, 1, 3}}}, {0, 0.1, 0.1}, slot, frame);
    expect_enumerated(square_ring(1), {3.2, 0.1, 0}, square_ring(2), frame);
    expect_enumerated(square_ring(1), {2, 1.4, 0.1}, square_ring(2), frame);
    expect_enumerated(hook, {0.4, 0, -0.4}, square_ring(2), frame);
    expect_enumerated({{{-0.8, -0.8, -0.8}, {0.8, 0.8, 0.8}}}, {0.5, 0.4, 0.3}, hollow, frame);
    expect_enumerated({{{-0.2, -0.2, -0.2}, {0.2, 0.2, 0.2}}}, {2, 1.5, 0}, hollow, frame);
  }
  expect_enumerated({{{-1, -1, -1}, {1, 1, 1}}}, {0.5, 0.25, 0.125}, hollow);
  expect_enumerated({{{-1, -1, -1}, {1, 1, 1}}}, {0.1, 0.2, 0.3}, hollow);
  expect_enumerated({{{-1, -1, 0}, {1, 1, 3}}}, {0.1, 0, -0.3}, slot);
  expect_enumerated({{{-1, -1, 0}, {1, 1, 3}}}, {0, 0, -0.3}, slot);
}

TEST(Exit, UnionsOfBoxesAgreeWithAnEnumeration) {
  Random random(5);
  for (int trial = 0; trial < 150; ++trial) {
    SCOPED_TRACE(trial);
    const Boxes a = lattice_boxes(random, 1 + trial % 4);
    const Boxes b = lattice_boxes(random, 2 + trial % 5);
    if (trial % 3 == 0) expect_enumerated(a, {}, b);
    if (trial % 3 == 1) expect_enumerated(a, {0.25 * random.integer(-4, 4), 0.5, 0}, b);
    if (trial % 3 == 2) expect_enumerated(a, random.point(), b);
  }
}

TEST(Exit, ConvexMeshesAgreeWithTheirHulls) {
  Random random(6);
  const Mesh egg(triangles_of(sphere_mesh(1, 12)), {.scale = {1, 0.6, 1.4}});
  const Shape hull = convex_hull(egg);
  for (int trial = 0; trial < 20; ++trial) {
    const Pose pose = random.pose(1);
    EXPECT_NEAR(checked_exit(egg, pose, egg, {}).distance, proximity(hull, pose, hull, {}).distance,
                1e-12);
  }
}

TEST(Exit, ShapesLeaveAGroove) {
  const Mesh groove = mesh_of(slot);
  for (const Shape& shape : {Shape(Sphere{0.5}), Shape(Capsule{0.5, 1}), Shape(Cylinder{0.5, 1}),
                             Shape(Box{{0.5, 0.5, 0.5}})}) {
    const Proximity found = checked_exit(shape, {{0.8, 0, 0.1}}, groove, {});
    EXPECT_NEAR(found.distance, -0.5, 1e-9);
    EXPECT_TRUE(found.is_proven) << found.error_bound;
    EXPECT_NEAR(checked_exit(groove, {}, shape, {{0.8, 0, 0.1}}).distance, -0.5, 1e-9);
  }
  // Too wide for it, a ball comes to rest on both its edges.
  const Proximity ball = checked_exit(Sphere{1.25}, {{0, 0, 2.25}}, groove, {});
  EXPECT_NEAR(ball.distance, -0.5, 1e-9);
  EXPECT_TRUE(ball.is_proven) << ball.error_bound;
  EXPECT_NEAR(checked_exit(Point{}, {{2, 0, 1.75}}, groove, {}).distance, -0.25, 1e-12);
  EXPECT_NEAR(checked_exit(groove, {{0, 1.9, 0}, {9, 1, 2, 0}}, HalfSpace{}, {}).error_bound, 0, 0);
}

TEST(Exit, SheetsAndOpenMeshes) {
  const Mesh floor = grid_mesh(8, 8, [](double u, double v) {
    return Vec3{8 * u - 4, 8 * v - 4, 0};
  });
  const Mesh upright(std::vector<Triangle>{{{{{0.3, 0.1, -0.25}, {1, 0.2, 2}, {-1, 0.4, 2}}}}});
  EXPECT_NEAR(checked_exit(upright, {}, floor, {}).distance, -0.25, 1e-9);
  const Proximity key = checked_exit(mesh_of(slot), {{0, 0, 0.75}}, floor, {});
  EXPECT_NEAR(key.distance, -0.25, 1e-9);
  EXPECT_TRUE(key.is_proven);
  std::vector<Triangle> lidless = triangles_of(cube_mesh(0, 2));
  lidless.resize(10);
  EXPECT_NEAR(checked_exit(cube_mesh(0.25, 0.5), {{0, 0.5, 0.5}}, Mesh(lidless), {}).distance, -0.5,
              1e-9);
}

TEST(Exit, AnOverlapOfOneUlpHasOne) {
  const Proximity found =
      checked_exit(mesh_of(slot), {}, box_mesh({-0.5, -1, -1e-17}, {0.5, 1, 1}), {});
  EXPECT_EQ(found.relation, Relation::overlapping);
  EXPECT_TRUE(found.is_proven);
  EXPECT_GT(found.distance, -1e-11);
}

TEST(Exit, LessWorkGivesBoundsRoundTheSameLength) {
  Random random(7);
  const Mesh ring = torus_mesh(1, 0.3, 8);
  for (int trial = 0; trial < 10; ++trial) {
    SCOPED_TRACE(trial);
    const Pose pose = random.pose(1);
    const Proximity most = checked_exit(ring, pose, ring, {});
    if (most.relation != Relation::overlapping) continue;
    for (const std::size_t steps : {0, 10}) {
      const Proximity less = checked_exit(ring, pose, ring, {}, {.most_steps = steps});
      EXPECT_LE(-less.distance - less.error_bound, -most.distance + 1e-9);
      EXPECT_LE(-most.distance - most.error_bound, -less.distance + 1e-9);
    }
    const double lower = -most.distance - most.error_bound;
    for (int i = 0; i < 100; ++i) {
      const Vec3 move =
          random.uniform(0.9, 0.9999) * lower * normalized(most.normal + random.point(0.02 * i));
      EXPECT_TRUE(collides(ring, {pose.position.vec() + move, pose.rotation}, ring, {}));
    }
    EXPECT_TRUE(closer_than(ring, pose, ring, {}, -0.5 * lower));
    EXPECT_FALSE(closer_than(ring, pose, ring, {}, 1.5 * most.distance));
    EXPECT_EQ(distance_gradient(ring, pose, ring, {}).a.linear, most.normal);
  }
}

}  // namespace
}  // namespace abut::test
