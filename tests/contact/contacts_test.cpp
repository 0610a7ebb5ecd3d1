#include <gtest/gtest.h>

#include "abut/manifold.hpp"
#include "abut/mesh_contact.hpp"
#include "support/checks.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace abut::test {
namespace {

using namespace detail;

using Contacts = std::vector<PatchContact>;

constexpr Vec3 up = {0, 1, 0};
const Shape ball = Sphere{0.5};
const Shape crate = Box{{0.5, 0.5, 0.5}};

double height_of(const Shape& shape, const Pose& pose, const Pose& floor = {}) {
  return proximity(shape, pose, HalfSpace{}, floor).distance;
}

// Also checks what every answer promises of its points.
Contacts checked_contacts(const Shape& shape, const Pose& pose, const Mesh& mesh,
                          const Pose& mesh_pose = {}) {
  Contacts found = contacts(shape, pose, mesh, mesh_pose);
  for (const PatchContact& contact : found) {
    EXPECT_LT(norm(contact.point_a - contact.point_b - contact.distance * contact.normal), 1e-9);
    EXPECT_LT(proximity(Point{}, {contact.point_a}, shape, pose).distance, 2e-5);
    EXPECT_LT(
        proximity(Point{}, {contact.point_b}, mesh.triangle(contact.triangle), mesh_pose).distance,
        2e-5);
  }
  return found;
}

void expect_only(const Contacts& found, const Vec3& normal, double distance, double error = 1e-9) {
  ASSERT_EQ(found.size(), 1);
  EXPECT_LT(norm(found[0].normal - normal), error) << found[0].normal;
  EXPECT_NEAR(found[0].distance, distance, error);
}

Mesh flat_sheet(int cells) {
  return grid_mesh(cells, cells, [](double u, double v) { return Vec3{8 * u - 4, 0, 8 * v - 4}; });
}

TEST(Contacts, AFloorIsOnePlaneHoweverItIsMade) {
  const std::array floors = {
      flat_sheet(32), flat_sheet(1), box_mesh({-4, -2, -4}, {4, 0, 4}),
      joined({box_mesh({-4, -2, -4}, {0, 0, 4}), box_mesh({0, -2, -4}, {4, 0, 4})}),
      joined({box_mesh({-4, -2, -4}, {0.2, 0, 4}), box_mesh({-0.1, -3, -3}, {4, 0, 3})})};
  Random random(2);
  for (const Mesh& floor : floors) {
    for (const Shape& shape : bounded_shapes(0.5)) {
      if (std::holds_alternative<Point>(shape.description())) continue;
      for (int trial = 0; trial < 24; ++trial) {
        SCOPED_TRACE(testing::Message() << &floor - floors.data() << ' '
                                        << shape.description().index() << ' ' << trial);
        const Pose tilt = trial % 2 == 0 ? Pose{} : random.pose();
        const Rotation turn = trial % 4 < 2 ? Rotation{} : random.rotation();
        const double depth = random.uniform(0.001, 0.02);
        const Vec3 place = {random.uniform(-0.6, 0.6), -height_of(shape, {{}, turn}) - depth,
                            random.uniform(-0.6, 0.6)};
        expect_only(checked_contacts(shape, compose(tilt, {place, turn}), floor, tilt),
                    tilt.rotation.matrix() * up, -depth);
      }
    }
  }
}

TEST(Contacts, ARampInSinglePrecisionHasNoSidewaysNormal) {
  const Mesh ramp = grid_mesh(40, 12, [](double u, double v) {
    return Vec3{static_cast<float>(10.1 * u), static_cast<float>(1.01 * u), 3 * v};
  });
  const Vec3 normal = normalized({-0.1, 1, 0});
  const Rotation turn = Rotation::from_axis_angle({0, 0, 1}, std::atan(0.1));
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const double x = random.uniform(1, 9);
    const Pose pose = {Vec3{x, 0.1 * x, random.uniform(1, 2)} + 0.48 * normal, turn};
    expect_only(checked_contacts(trial % 2 == 0 ? crate : ball, pose, ramp), normal, -0.02, 1e-5);
  }
}

TEST(Contacts, AConvexMeshAnswersAsItsHull) {
  const Mesh box = cube_mesh(-1, 1);
  Random random(4);
  for (const Shape& shape : bounded_shapes(0.5)) {
    for (int trial = 0; trial < 60; ++trial) {
      SCOPED_TRACE(testing::Message() << shape.description().index() << ' ' << trial);
      Pose pose = {2 * random.direction(), random.rotation()};
      const Proximity far = proximity(shape, pose, Box{{1, 1, 1}}, {});
      pose.position = pose.position.vec() - (far.distance + 0.01) * far.normal;
      const Proximity solid = proximity(shape, pose, Box{{1, 1, 1}}, {});
      const Contacts found = checked_contacts(shape, pose, box);
      // A shape that is thinner than its depth may leave by a facet that it does not meet.
      if (!std::holds_alternative<Point>(shape.description()) &&
          !std::holds_alternative<Segment>(shape.description())) {
        expect_only(found, solid.normal, solid.distance, 1e-6);
      }
    }
  }
}

TEST(Contacts, ASolidPushesOutwardOnlyAndASheetToTheNearerSide) {
  const Pose sunk = {{0.3, -0.2, 0.1}};
  const Mesh block = box_mesh({-4, -8, -4}, {4, 0, 4});
  expect_only(checked_contacts(ball, sunk, block), up, -0.7);
  expect_only(checked_contacts(ball, sunk, inside_out(block)), up, -0.7);
  expect_only(checked_contacts(ball, sunk, flat_sheet(4)), -up, -0.3);
  expect_only(checked_contacts(crate, {{0.3, -0.5, 0.1}}, block), up, -1);
}

TEST(Contacts, AnOpenOrDoubledSolidPushesOutwardToo) {
  const Mesh block = box_mesh({-4, -8, -4}, {4, 0, 4});
  std::vector<Triangle> holed = triangles_of(block);
  holed.erase(holed.begin() + 4);
  const Pose sunk = {{0.3, -0.2, 0.1}};
  expect_only(checked_contacts(ball, sunk, Mesh(holed)), up, -0.7);
  expect_only(checked_contacts(ball, sunk, joined({block, inside_out(block)})), up, -0.7);
  const Mesh declared(triangles_of(block), {.inside = Inside::sheet});
  expect_only(checked_contacts(ball, sunk, declared), -up, -0.3);
}

TEST(Contacts, ABuriedWallLeadsToTheBoundary) {
  const Mesh mated = joined({box_mesh({-4, -8, -4}, {0, 0, 4}), box_mesh({0, -8, -4}, {4, 0, 4})});
  expect_only(checked_contacts(ball, {{0.1, -2, 0.3}}, mated), up, -2.5);
}

TEST(Contacts, ARimCountsOnlyFromBeyondIt) {
  const Mesh slab = box_mesh({-4, -1, -4}, {0, 0, 4});
  expect_only(checked_contacts(ball, {{-0.125, 0.4375, 0}}, slab), up, -0.0625);
  expect_only(checked_contacts(ball, {{0.24, 0.32, 0}}, slab), {0.6, 0.8, 0}, -0.1);
  expect_only(checked_contacts(crate, {{-0.49, 0.4375, 0}}, slab), up, -0.0625);
}

TEST(Contacts, ACornerHasOneForEachWallEvenWhenOnlyTouched) {
  const Mesh room = joined({cube_mesh(-1, 11), inside_out(cube_mesh(0, 10))});
  const Mesh stacked = joined({box_mesh({-3, -1, 0}, {9, 0, 9}), box_mesh({-1, 0, 0}, {0, 9, 9})});
  for (const Mesh& mesh : {room, stacked}) {
    for (const Shape& shape : {ball, crate}) {
      for (const double depth : {0.0, 0.125}) {
        Contacts found = checked_contacts(shape, {{0.5 - depth, 0.5 - 2 * depth, 5}}, mesh);
        ASSERT_EQ(found.size(), 2);
        std::ranges::sort(found, {}, [](const PatchContact& c) { return c.normal.y; });
        expect_only({found[0]}, {1, 0, 0}, -depth);
        expect_only({found[1]}, up, -2 * depth);
        EXPECT_EQ(found[0].relation, depth > 0 ? Relation::overlapping : Relation::touching);
      }
    }
  }
}

TEST(Contacts, ThereAreSomeExactlyWhereAFacetIsMet) {
  const Mesh block = cube_mesh(-4, 4);
  Random random(7);
  int met = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Pose under = random.pose();
    const Pose over = {under.to_world({0, 4.5, 0}), under.rotation};
    const bool meets = std::ranges::any_of(triangles_of(block), [&](Triangle facet) {
      for (Vec3& corner : facet.points) corner = under.to_world(corner);
      return intersects(crate, over, facet, {});
    });
    const Contacts found = checked_contacts(crate, over, block, under);
    ASSERT_EQ(!found.empty(), meets);
    if (meets) expect_only(found, under.rotation.matrix() * up, 0);
    met += meets ? 1 : 0;
  }
  EXPECT_GT(met, 30);
  EXPECT_TRUE(contacts(ball, {}, block, {}).empty());
}

TEST(Contacts, MovingByThemLeavesARoughTerrain) {
  const Mesh terrain = grid_mesh(40, 40, [](double u, double v) {
    return Vec3{8 * u - 4, 0.15 * std::sin(23 * u) * std::cos(31 * v), 8 * v - 4};
  });
  Random random(5);
  const std::vector<Shape> shapes = bounded_shapes(0.5);
  const Body ground(terrain);
  for (const Shape& shape : std::span(shapes).subspan(2)) {
    for (int trial = 0; trial < 12; ++trial) {
      Pose pose = {{random.uniform(-2, 2), 1, random.uniform(-2, 2)}, random.rotation()};
      const auto gap = [&] { return separation(Body(shape), pose, ground, {}).distance; };
      for (int i = 0; i < 20; ++i) pose.position = pose.position.vec() - gap() * up;
      pose.position = pose.position.vec() - 0.005 * up;
      for (const PatchContact& contact : checked_contacts(shape, pose, terrain)) {
        EXPECT_GT(contact.normal.y, 0.3) << shape.description().index() << ' ' << trial;
        EXPECT_GT(contact.distance, -0.0051) << shape.description().index() << ' ' << trial;
      }
    }
  }
}

TEST(Contacts, AnyTwoBodies) {
  const Body block(cube_mesh(-1, 1));
  const Pose above = {{0, 1.25, 0}};
  const Contacts mirrored = contacts(block, {}, Body(ball), above);
  expect_only(mirrored, -up, -0.25);
  EXPECT_EQ(mirrored.at(0).point_a, up);
  EXPECT_EQ(contacts(Body(crate), above, Body(Box{{1, 1, 1}}), {}).size(), 4);
  EXPECT_TRUE(contacts(Body(crate), above, Body(ball), {}).empty());
  EXPECT_EQ(refused_field([&] { return contacts(block, {}, block, {}, -1); }), "margin");
}

// How many there are with this normal and distance.
std::size_t count_along(const Contacts& found, const Vec3& normal, double distance) {
  return std::ranges::count_if(found, [&](const PatchContact& each) {
    return norm(each.normal - normal) < 1e-9 && std::abs(each.distance - distance) < 1e-9 &&
           norm(each.point_a - each.point_b - distance * normal) < 1e-9;
  });
}

TEST(Contacts, ABridgeStandsOnBothItsFeet) {
  const Mesh bridge = joined({box_mesh({-2, 0, -1}, {-1, 2, 1}), box_mesh({1, 0, -1}, {2, 2, 1}),
                              box_mesh({-3, 1.5, -2}, {3, 3, 2})});
  const Mesh sheet = grid_mesh(1, 1, [](double u, double v) {
    return Vec3{90 * u - 70, 0, 90 * v - 20};
  });
  const Mesh step = joined({box_mesh({-9, -3, -9}, {9, 0, 9}), box_mesh({7, -1, -8}, {8, 5, 8})});
  for (const Body& ground : {Body(step), Body(HalfSpace{}), Body(sheet)}) {
    for (const double height : {-0.125, 0.0, 0.0625}) {
      const Contacts found = contacts(bridge, {{0, height, 0}}, ground, {}, 0.1);
      EXPECT_EQ(found.size(), 8) << height;
      EXPECT_EQ(count_along(found, up, height), 8) << height;
    }
    EXPECT_TRUE(contacts(bridge, {{0, 0.125, 0}}, ground, {}, 0.1).empty());
  }
}

TEST(Contacts, AMarginAddsTheWallThatIsNear) {
  const Mesh corner = joined({box_mesh({-9, -3, -9}, {9, 0, 9}), box_mesh({1, -1, -8}, {8, 5, 8})});
  const Pose pose = {{0.45, 0.49, 0}};
  for (const Body& body : {Body(ball), Body(crate), Body(cube_mesh(-0.5, 0.5))}) {
    const Contacts near = contacts(body, pose, corner, {}, 0.1);
    EXPECT_GE(count_along(near, up, -0.01), 1);
    EXPECT_GE(count_along(near, {-1, 0, 0}, 0.05), 1);
    EXPECT_EQ(count_along(near, up, -0.01) + count_along(near, {-1, 0, 0}, 0.05), near.size());
    EXPECT_EQ(contacts(body, pose, corner, {}).size(), count_along(near, up, -0.01));
  }
  EXPECT_EQ(count_along(contacts(crate, {{0, 1.05, 0}}, crate, {}, 0.1), up, 0.05), 4);
}

TEST(Contacts, TheDeepestOfTwoRingsIsTheirExit) {
  const Mesh ring = torus_mesh(1, 0.3, 24);
  const Pose linked = {{1.42, 0.03, 0.02}, {1, 0.9, 0.1, 0}};
  const Proximity exit = proximity(ring, linked, ring, {});
  const PatchContact deepest =
      std::ranges::min(contacts(ring, linked, ring, {}), {}, &PatchContact::distance);
  EXPECT_NEAR(deepest.distance, exit.distance, -0.1 * exit.distance);
  EXPECT_GT(dot(deepest.normal, exit.normal), 0.95);
  EXPECT_EQ(contacts_batch(ring, {&linked, 1}, ring, std::array<Pose, 2>{}).at(1),
            contacts(ring, linked, ring, {}));
}

}  // namespace
}  // namespace abut::test
