#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "abut/fixed_cast.hpp"
#include "abut/fixed_proximity.hpp"
#include "fixed/levels.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

TEST(FixedMesh, RoundsDoublesOnceAndRefusesWhatDoesNotFit) {
  const auto with_corner = [](const Vec3& corner) {
    return fixed::Mesh(Mesh({corner, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}));
  };
  EXPECT_EQ(with_corner({0x1p-33, 0x3p-33, -0x1p31}).vertices()[0],
            (fixed::Vec3{{0}, {2}, Fixed64::min()}));
  EXPECT_THROW(with_corner({0, 0x1p31, 0}), InvalidInput);
  EXPECT_THROW(fixed::Mesh({{}}, {{0, 0, 1}}), InvalidInput);
  EXPECT_THROW(fixed::Mesh({{}}, {}), InvalidInput);
  EXPECT_LT(fixed_floor(30, 0.2).memory_bytes(), 200U * 1800);
}

TEST(FixedMesh, AGapIsThatOfTheNearestFacet) {
  const fixed::Mesh level = fixed_floor(3, 0.4);
  Random random(5);
  for (int trial = 0; trial < 36; ++trial) {
    const fixed::Shape shape = any_solid(random, trial);
    const fixed::Pose frame = {vec(random.point(trial % 2 == 0 ? 1 : 2e9)), any_turn(random)};
    const fixed::Vec3 above = vec(random.point(1)) + vec(0, 2.5, 0);
    const fixed::Pose pose = {frame.position + frame.rotation.rotate(above), any_turn(random)};
    fixed::Proximity least = {.distance = Fixed64::max()};
    for (std::size_t facet = 0; facet < level.facets().size(); ++facet) {
      fixed::Proximity each = fixed::proximity(shape, pose, facet_of(level, facet), frame);
      each.facet_b = facet;
      if (each.distance < least.distance) least = each;
    }
    EXPECT_TRUE(fixed::proximity(shape, pose, level, frame) == least) << trial;
    const fixed::Proximity swapped = fixed::proximity(level, frame, shape, pose);
    EXPECT_EQ(swapped.normal, -least.normal);
    EXPECT_EQ(swapped.facet_a, least.facet_b);
  }
}

TEST(FixedMesh, TheNearerOfTwoFacetsThatRoundAlikeGivesTheNormal) {
  const fixed::Mesh floor = fixed_floor(2);
  for (const std::int64_t off : {-900, -3, 3, 900}) {
    for (const double height : {2.0, 0.75}) {
      const fixed::Pose pose = {{{off}, number(height), number(0.5)}};
      EXPECT_EQ(fixed::proximity(fixed::Sphere{number(1)}, pose, floor, {}).normal, fixed_up);
    }
  }
}

TEST(FixedMesh, AConvexMeshAnswersAsItsShape) {
  const fixed::Mesh mesh(box_mesh({-1, -1.5, -2}, {1, 1.5, 2}));
  const fixed::Shape box = fixed::Box{vec(1, 1.5, 2)};
  const fixed::Mesh small(cube_mesh(-0.25, 0.25));
  const fixed::Shape cube = fixed::Box{vec(0.25, 0.25, 0.25)};
  Random random(6);
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    const bool takes_mesh = trial % 10 == 9;
    const fixed::Shape shape = takes_mesh ? cube : any_solid(random, trial % 10);
    const fixed::Pose frame = {{}, trial % 3 == 0 ? fixed::Rotation{} : any_turn(random)};
    const fixed::Pose pose = {vec(random.point(1.7)), any_turn(random)};
    const fixed::Proximity expected = fixed::proximity(shape, pose, box, frame);
    const fixed::Proximity found =
        fixed::proximity(takes_mesh ? fixed::BodyRef(small) : shape, pose, mesh, frame);
    EXPECT_EQ(found.relation, expected.relation);
    EXPECT_EQ(found.distance, expected.distance);
    EXPECT_EQ(found.normal, expected.normal);
  }
}

TEST(FixedMesh, AnExitIsRoundedOnceFarFromTheOrigin) {
  const fixed::Shape rod = fixed::Capsule{number(0.125), number(3)};
  Random random(11);
  for (int trial = 0; trial < 40; ++trial) {
    const fixed::Vec3 far = vec(random.point(trial % 2 == 0 ? 1e6 : 2e9));
    std::vector<fixed::Vec3> corners = {far, far + vec(3, 0, 0), far + vec(0, 3, 0),
                                        far + vec(0, 0, 3)};
    for (fixed::Vec3& corner : corners) corner = corner + vec(random.point(0.3));
    const fixed::Mesh mesh(corners, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
    const fixed::Pose pose = {far + vec(random.point(0.5)) + vec(0.5, 0.5, 0.5), any_turn(random)};
    const fixed::Proximity expected = fixed::proximity(rod, pose, fixed::Hull{corners}, {});
    const fixed::Proximity found = fixed::proximity(rod, pose, mesh, {});
    EXPECT_EQ(std::pair(found.distance, found.normal),
              std::pair(expected.distance, expected.normal))
        << trial;
  }
}

TEST(FixedMesh, OneRawUnitDecidesTheRelation) {
  const fixed::Mesh cube(cube_mesh(-2, 2));
  const fixed::Mesh crate(cube_mesh(0, 1));
  const fixed::Shape point = fixed::Point{};
  const fixed::Shape stick = fixed::Segment{{fixed::Vec3{}, fixed_up}};
  const fixed::Pose far = {{Fixed64::min(), Fixed64::max() - number(8), {}},
                           fixed::Rotation::from_yaw(number(1))};
  for (const fixed::BodyRef body : std::array<fixed::BodyRef, 3>{crate, point, stick}) {
    for (const std::int64_t gap : {-1, 0, 1}) {
      const fixed::Pose pose = {far.position + fixed::Vec3{{}, number(2) + Fixed64{gap}, {}}};
      const fixed::Proximity found = fixed::proximity(body, pose, cube, far);
      EXPECT_EQ(found.relation, static_cast<fixed::Relation>(1 - gap));
      EXPECT_EQ(found.distance.raw, gap);
      EXPECT_EQ(found.normal, fixed_up);
    }
  }
  EXPECT_EQ(fixed::proximity(fixed::Triangle{}, {}, cube, {}).relation,
            fixed::Relation::degenerate);
}

TEST(FixedMesh, ContactsMeetNoInnerEdge) {
  const fixed::Mesh floor = fixed_floor(6);
  const Fixed64 half = number(0.5);
  const std::vector<fixed::Shape> shapes = {
      fixed::Sphere{half}, fixed::Box{vec(0.7, 0.5, 0.3)}, fixed::Capsule{number(0.25), half},
      fixed::Cylinder{half, number(1)}, fixed::Cone{half, number(1)}};
  Random random(7);
  for (int trial = 0; trial < 150; ++trial) {
    SCOPED_TRACE(trial);
    const Fixed64 depth = std::array{Fixed64{}, Fixed64{1}, number(0.125)}[trial % 3];
    fixed::Vec3 at = vec(random.point(2));
    if (trial % 2 == 0) at = vec(random.integer(-4, 4) / 2.0, 0, random.integer(-4, 4) / 2.0);
    const fixed::Pose pose = {{at.x, half - depth, at.z},
                              fixed::Rotation::from_yaw(number(trial % 4))};
    std::vector<fixed::Proximity> found = fixed::contacts(shapes[trial % 5], pose, floor, {});
    ASSERT_EQ(found.size(), 1U);
    found.push_back(fixed::proximity(shapes[trial % 5], pose, floor, {}));
    for (const fixed::Proximity& each : found) {
      EXPECT_EQ(each.relation,
                depth.raw == 0 ? fixed::Relation::touching : fixed::Relation::overlapping);
      EXPECT_EQ(each.distance, -depth);
      EXPECT_EQ(each.normal, fixed_up);
      EXPECT_EQ(each.anchor_b.world_point().value().y.raw, 0);
    }
  }
}

TEST(FixedMesh, ACornerOfARoomHasTwoContactsAndOneExit) {
  const fixed::Mesh room(inside_out(cube_mesh(0, 10)));
  const fixed::Mesh walls({room.vertices().begin(), room.vertices().end()},
                          {room.facets().begin(), room.facets().end()}, Inside::sheet);
  const fixed::Shape ball = fixed::Sphere{number(1)};
  const fixed::Pose pose = {vec(0.625, 0.5, 5)};
  const std::vector<fixed::Proximity> found = fixed::contacts(walls, {}, ball, pose);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(std::pair(found[0].distance, found[0].normal),
            std::pair(number(-0.375), vec(-1, 0, 0)));
  EXPECT_EQ(std::pair(found[1].distance, found[1].normal), std::pair(number(-0.5), vec(0, -1, 0)));
  EXPECT_NEAR(fixed::proximity(ball, pose, walls, {}).distance.to_double(), -0.625, 0x1p-31);
  EXPECT_TRUE(fixed::contacts(ball, {vec(5, 5, 5)}, walls, {}).empty());
}

// With whole units for a move, the position at each raw time is a raw value.
TEST(FixedCast, TheTimeIsTheLastRawOneThatIsFree) {
  const fixed::Mesh level = fixed_floor(6, 0.3);
  Random random(8);
  int hits = 0;
  for (int trial = 0; trial < 162; ++trial) {
    SCOPED_TRACE(trial);
    const fixed::Shape shape = any_solid(random, trial);
    const fixed::Shape other = any_solid(random, trial / solid_kinds, 6);
    const fixed::BodyRef body = trial < 81 ? fixed::BodyRef(other) : level;
    const fixed::Pose frame = {
        vec(random.point(trial % 2 == 0 ? 0 : 1e9)),
        trial < 81 ? any_turn(random) : fixed::Rotation::from_yaw(number(trial % 3))};
    const fixed::Pose pose = {frame.position + vec(random.point(1)) + vec(0, 8, 0),
                              any_turn(random)};
    const fixed::Vec3 move =
        vec(random.integer(-1, 1), -random.integer(7, 40), random.integer(-1, 1));
    const auto overlaps_at = [&](Fixed64 t) {
      const fixed::Pose there = {pose.position + t * move, pose.rotation};
      return fixed::proximity(shape, there, body, frame).relation == fixed::Relation::overlapping;
    };
    const auto hit = fixed::cast_shape(shape, pose, move, body, frame);
    const Fixed64 end = hit ? hit->t : Fixed64::one();
    for (std::int64_t k = 1; k <= 4; ++k) EXPECT_FALSE(overlaps_at({end.raw * k / 4}));
    if (!hit) continue;
    ++hits;
    EXPECT_TRUE(overlaps_at(hit->t + Fixed64{1}));
    EXPECT_EQ(hit->position, pose.position + hit->t * move);
    const fixed::Proximity there =
        fixed::proximity(shape, {hit->position, pose.rotation}, body, frame);
    EXPECT_LT(length(hit->normal - there.normal), number(1e-4));
    EXPECT_LT(length(hit->point - there.anchor_b.world_point().value()), number(1e-4));
  }
  EXPECT_GT(hits, 130);
}

TEST(FixedCast, ThePositionNeverOverlaps) {
  const fixed::Mesh level = fixed_floor(6, 0.3);
  Random random(9);
  for (int trial = 0; trial < 90; ++trial) {
    const fixed::Shape shape = any_solid(random, trial);
    fixed::Pose pose = {vec(random.point(1)) + vec(0, 2.5, 0)};
    for (const double size : {5.0, 1e-3, 1e-9}) {
      const fixed::Vec3 move = vec(random.point(0.2 * size)) + vec(0, -size, 0);
      const auto hit = fixed::cast_shape(shape, pose, move, level, {});
      ASSERT_TRUE(hit || size < 1);
      ASSERT_FALSE(hit && hit->starts_in_overlap) << trial;
      pose.position = hit ? hit->position : pose.position + move;
    }
    EXPECT_NE(fixed::proximity(shape, pose, level, {}).relation, fixed::Relation::overlapping);
  }
}

TEST(FixedCast, ARestingShapeMovesAlongAndOffButNotIn) {
  const fixed::Mesh floor = fixed_floor(8);
  const Fixed64 half = number(0.5);
  for (const fixed::Shape& shape : std::vector<fixed::Shape>{
           fixed::Sphere{half}, fixed::Box{{half, half, half}}, fixed::Cylinder{half, number(1)}}) {
    const fixed::Pose pose = {vec(-2, 0.5, -2)};
    for (const fixed::Vec3& move :
         {vec(3, 0, 0), vec(3, 0, 3), vec(3.3, 0, 1.7), vec(1, 1, 0), vec(0, 0, 0)})
      EXPECT_FALSE(fixed::cast_shape(shape, pose, move, floor, {}));
    const fixed::ShapeHit in =
        fixed::cast_shape(shape, pose, {number(3), {-1}, {}}, floor, {}).value();
    EXPECT_EQ(std::tuple(in.t, in.position, in.normal),
              std::tuple(Fixed64{}, pose.position, fixed_up));
    EXPECT_FALSE(in.starts_in_overlap);
    EXPECT_FALSE(fixed::cast_shape(shape, {vec(0, 1.5, 0)}, -fixed_up, floor, {}));
    const fixed::ShapeHit land =
        fixed::cast_shape(shape, {vec(0.5, 1.5, 0)}, vec(0, -4, 0), floor, {}).value();
    EXPECT_EQ(std::pair(land.t, land.normal), std::pair(number(0.25), fixed_up));
    EXPECT_TRUE(
        fixed::cast_shape(shape, {vec(0, 0.25, 0)}, fixed_up, floor, {}).value().starts_in_overlap);
  }
}

TEST(FixedCast, NothingTunnels) {
  const fixed::Mesh floor = fixed_floor(2);
  const fixed::Pose high = {vec(0.25, 1e9, 0.5)};
  const fixed::Vec3 fall = vec(0, -2.1e9, 0);
  for (const fixed::Shape& shape :
       std::vector<fixed::Shape>{fixed::Point{}, fixed::Sphere{{1}}, fixed::Triangle{}}) {
    const fixed::ShapeHit hit = fixed::cast_shape(shape, high, fall, floor, {}).value();
    EXPECT_EQ(hit.t.raw, (std::int64_t{10} << 32) / 21);
    EXPECT_EQ(hit.normal, fixed_up);
    EXPECT_GT(hit.position.y.raw, 0);
  }
  EXPECT_EQ(fixed::cast_shape(fixed::Point{}, {fixed_up}, -fixed_up, floor, {}).value().t,
            number(1));
  EXPECT_FALSE(fixed::cast_shape(fixed::Point{}, {{number(1) + Fixed64{1}, number(1), {}}},
                                 vec(0, -3, 0), floor, {}));
  const fixed::Mesh cube(cube_mesh(-2, 2));
  EXPECT_TRUE(
      fixed::cast_shape(fixed::Sphere{number(1)}, {}, {}, cube, {}).value().starts_in_overlap);
  EXPECT_THROW(static_cast<void>(fixed::cast_shape(fixed::Point{}, high, -fall, floor, {})),
               InvalidInput);
}

}  // namespace
}  // namespace abut::test
