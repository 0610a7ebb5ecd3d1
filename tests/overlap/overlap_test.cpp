#include "abut/overlap.hpp"

#include <gtest/gtest.h>

#include "abut/probes.hpp"
#include "abut/tessellate.hpp"
#include "overlap/parts.hpp"
#include "support/awkward.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

const std::array<Pose, 3> frames = {
    {{}, {{1, 2, 3}, {4, 3, 2, 1}}, {{5e5, -6e6, 100}, {9, 0, 0, 2}}}};

void expect_overlap(BodyRef a, BodyRef b, double intrusion, double volume, double error = 1e-12) {
  for (const Pose& frame : frames) {
    const double slack = error + 1e-14 * max_abs(frame.position.vec());
    for (const Overlap& found : {overlap(a, frame, b, frame), overlap(b, frame, a, frame)}) {
      EXPECT_TRUE(found.overlaps);
      EXPECT_LE(found.intrusion, intrusion + slack);
      EXPECT_GE(found.intrusion_bound, intrusion - slack);
      EXPECT_LE(found.intrusion_bound, found.intrusion * 1.0001 + 4 * slack);
      EXPECT_NEAR(found.volume, volume, 10 * slack);
    }
  }
}

TEST(Overlap, FlushWalls) {
  const Mesh a = box_mesh({0, 0, 0}, {4.05, 0.2, 3});
  const Mesh b = box_mesh({4, 0, 0}, {8, 0.2, 3});
  expect_overlap(a, b, 0.05, 0.03);
  const Vec3 centroid = overlap(a, {}, b, {}).centroid;
  EXPECT_LT(norm(centroid - Vec3{4.025, 0.1, 1.5}), 1e-12);
}

TEST(Overlap, ADuctThroughAWall) {
  expect_overlap(box_mesh({-1, -0.2, -0.2}, {1, 0.2, 0.2}), box_mesh({-0.1, -2, -2}, {0.1, 2, 2}),
                 0.2, 0.032);
  expect_overlap(Box{{1, 0.2, 0.2}}, box_mesh({-0.1, -2, -2}, {0.1, 2, 2}), 0.2, 0.032);
  expect_overlap(Box{{1, 0.2, 0.2}}, Box{{0.1, 2, 2}}, 0.2, 0.032);
}

TEST(Overlap, CrossedBars) {
  expect_overlap(box_mesh({-1, 0, 0}, {1, 0.1, 0.1}), box_mesh({0, -1, 0.08}, {0.1, 1, 0.18}), 0.02,
                 0.0002);
}

TEST(Overlap, AShaftTooWideForItsBore) {
  const double half_angle = std::numbers::pi / 16;
  expect_overlap(tube_mesh(0, 0.51, 1, 16), tube_mesh(0.5, 1, 0.1, 16), 0.01,
                 0.2 * 8 * std::sin(2 * half_angle) * (0.51 * 0.51 - 0.25));
}

TEST(Overlap, NestedPartsCopiesAndCavities) {
  expect_overlap(cube_mesh(-4, 4), cube_mesh(1, 2), 3, 1);
  expect_overlap(cube_mesh(), cube_mesh(), 0.5, 1);
  const Mesh hollow = joined({cube_mesh(-4, 4), inside_out(cube_mesh(-1, 1))});
  expect_overlap(hollow, box_mesh({0, 0, 0}, {1.25, 0.5, 0.5}), 0.25, 0.0625);
  EXPECT_EQ(overlap(hollow, {}, cube_mesh(-1, 1), {}), Overlap{});
}

TEST(Overlap, OpenMeshesAndSheets) {
  std::vector<Triangle> lidless = triangles_of(cube_mesh(0, 2));
  lidless.resize(10);
  expect_overlap(Mesh(lidless), box_mesh({0.5, 0.5, 1.75}, {1, 1, 3}), 0.25, 0.0625);
  const Mesh sheet(std::vector<Triangle>{{{{{-9, -9, 0.5}, {9, -9, 0.5}, {0, 9, 0.5}}}}});
  expect_overlap(sheet, cube_mesh(0, 2), 0.5, 0);
  expect_overlap(Segment{{{{0.25, 1, -1}, {0.25, 1, 5}}}}, cube_mesh(0, 2), 0.25, 0);
}

TEST(Overlap, CurvedShapesHaveTheirTrueSurface) {
  const double cap = std::numbers::pi * 0.01 * (1 - 0.1 / 3);
  for (const Body& ground : {Body(box_mesh({-3, -3, -3}, {3, 0, 3})), Body(HalfSpace{})}) {
    const Overlap found = overlap(Sphere{1}, {{0.3, 0.9, 0}, {4, 3, 2, 1}}, ground, {});
    EXPECT_NEAR(found.intrusion, 0.1, 1e-5);
    EXPECT_LE(found.intrusion_bound, 0.10002);
    EXPECT_NEAR(found.volume, cap, 2e-3 * cap);
  }
  EXPECT_NEAR(overlap(Sphere{1}, {{1.5, 0, 0}}, Sphere{1}, {}).intrusion, 0.5, 1e-4);
  EXPECT_EQ(overlap(HalfSpace{}, {}, HalfSpace{}, {}).volume, infinity);
}

bool holds(const Boxes& boxes, const Vec3& point) {
  return std::ranges::any_of(boxes, [&](const Bounds& box) {
    return contains(box, {point, point});
  });
}

template <class Visit>
void for_each_step(double low, int count, double step, const Visit& visit) {
  for (int x = 0; x < count; ++x) {
    for (int y = 0; y < count; ++y) {
      for (int z = 0; z < count; ++z) visit(Vec3{low + x * step, low + y * step, low + z * step});
    }
  }
}

// The distance to the nearest unit cell that the boxes leave empty.
double depth_in(const Boxes& boxes, const Vec3& point) {
  double least = infinity;
  for_each_step(-0.5, 7, 1, [&](const Vec3& middle) {
    const double gap = norm(gaps(grown({middle, middle}, 0.5), {point, point}));
    if (gap < least && !holds(boxes, middle)) least = gap;
  });
  return least;
}

TEST(Overlap, UnionsOfBoxesAgreeWithTheCellsThatTheyFill) {
  Random random(16);
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    const Boxes a = lattice_boxes(random, 1 + trial % 4);
    const Boxes b = lattice_boxes(random, 1 + trial % 5);
    double volume = 0;
    Vec3 moment;
    for_each_step(0.5, 5, 1, [&](const Vec3& middle) {
      if (!holds(a, middle) || !holds(b, middle)) return;
      volume += 1;
      moment = moment + middle;
    });
    if (volume == 0) {
      EXPECT_FALSE(overlap(mesh_of(a), {}, mesh_of(b), {}).overlaps);
      continue;
    }
    const Pose& frame = frames[static_cast<std::size_t>(trial % 2)];
    const Overlap found = overlap(mesh_of(a), frame, mesh_of(b), frame);
    EXPECT_NEAR(found.volume, volume, 1e-11);
    EXPECT_LT(norm(frame.to_local(found.centroid) - moment / volume), 1e-11);
    double enclosed = 0;
    for (const auto& [p] : triangles_of(common_region(mesh_of(a), {}, mesh_of(b), {}).value()))
      enclosed += dot(p[0], cross(p[1], p[2])) / 6;
    EXPECT_NEAR(enclosed, volume, 1e-11);
    const auto depth = [&](const Vec3& at) { return std::max(depth_in(a, at), depth_in(b, at)); };
    EXPECT_NEAR(depth(frame.to_local(found.at)), found.intrusion, 1e-11);
    EXPECT_LE(found.intrusion_bound, found.intrusion * 1.000101);
    for_each_step(0, 11, 0.5, [&](const Vec3& point) {
      if (holds(a, point) && holds(b, point)) {
        EXPECT_LE(depth(point), found.intrusion_bound);
      }
    });
  }
}

TEST(Overlap, NoSampleOfTwoRingsIsDeeperThanTheBound) {
  Random random(3);
  const Mesh ring = torus_mesh(1, 0.4, 10);
  for (int trial = 0; trial < 20; ++trial) {
    const Pose pose = {{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(0, 0.7)},
                       {1, random.uniform(-1, 1), random.uniform(-1, 1), 0}};
    const Overlap found = overlap(ring, pose, ring, {});
    EXPECT_LE(found.intrusion_bound, found.intrusion * 1.000101);
    double volume = 0;
    for_each_step(-1.425, 20, 0.15, [&](const Vec3& point) {
      if (locate(ring, {}, point) != Location::inside ||
          locate(ring, pose, point) != Location::inside)
        return;
      volume += 0.15 * 0.15 * 0.15;
      EXPECT_LE(-closest_surface_point(ring, pose, point).signed_distance, found.intrusion_bound);
    });
    EXPECT_NEAR(found.volume, volume, 0.06);
  }
}

// The deepest points are on no surface, and their nearest are on edges that jut into the solid.
TEST(Overlap, APeakBetweenCavities) {
  std::vector<Triangle> block = triangles_of(box_mesh({-9, -9, -9}, {9, 9, 9}));
  for (const double x : {-2.0, 1.0}) {
    for (const double y : {-2.0, 1.0}) {
      for (const Triangle& wall : triangles_of(inside_out(box_mesh({x, y, -4}, {x + 1, y + 1, 4}))))
        block.push_back(wall);
    }
  }
  const Mesh plug = box_mesh({-1.25, -1.5, -4}, {1.5, 1.25, 4});
  const Mesh capped = joined({Mesh(block), inside_out(box_mesh({-3, -3, 4.5}, {3, 3, 5})),
                              inside_out(box_mesh({-3, -3, -5}, {3, 3, -4.5}))});
  expect_overlap(capped, plug, std::sqrt(2.0), 8 * (2.75 * 2.75 - 0.75 * 0.75));
}

TEST(Overlap, MatesAndPressFitsNeedFewCells) {
  const Mesh bore = tube_mesh(7, 9, 5, 150);
  const Pose turned = {{}, {1, 0, 0, 0.01}};
  for (const double excess : {0.0, 0.05}) {
    const Overlap found = overlap(tube_mesh(0, 7 + excess, 9, 150), turned, bore, {}, {1e-3, 100});
    EXPECT_NEAR(found.intrusion, excess, 0.0016);
    EXPECT_LE(found.intrusion_bound, 1.00101 * found.intrusion);
  }
  const Overlap flush = overlap(tube_mesh(3, 8, 1, 50), {{0, 0, 6 - 1e-9}}, bore, turned,
                                {.most_cells = 8, .negligible = 1e-6});
  EXPECT_TRUE(flush.overlaps);
  EXPECT_LE(flush.intrusion_bound, 1.001e-6);
}

TEST(Overlap, ACapOnWorkKeepsTheBounds) {
  const Mesh ring = torus_mesh(1, 0.4, 10);
  const Pose pose = {{0.3, 0.2, 0.1}, {4, 3, 2, 1}};
  const Overlap whole = overlap(ring, pose, ring, {});
  for (const std::size_t cells : {0, 3, 30}) {
    const Overlap capped = overlap(ring, pose, ring, {}, {.most_cells = cells});
    EXPECT_LE(capped.intrusion, whole.intrusion_bound);
    EXPECT_GE(capped.intrusion_bound, whole.intrusion);
  }
  EXPECT_EQ(overlap_batch(ring, {&pose, 1}, ring, std::array<Pose, 2>{})[1], whole);
}

TEST(Grazing, TheToleranceIsTheIntrusion) {
  const Mesh base = cube_mesh();
  const Mesh corner = cube_mesh(0.99, 2);
  for (const Pose& frame : frames) {
    EXPECT_TRUE(only_grazes(base, frame, corner, frame, 0.01001));
    EXPECT_FALSE(only_grazes(base, frame, corner, frame, 0.00999));
  }
  EXPECT_TRUE(only_grazes(tube_mesh(0, 7, 9, 150), {{}, {1, 0, 0, 0.01}}, tube_mesh(7, 9, 5, 150),
                          {}, 0.003));
}

TEST(Grazing, ThinSheetsThatCrossNeverDo) {
  const Mesh sheet = box_mesh({-1, -1, -0.001}, {1, 1, 0.001});
  const Pose upright = {{0.1, 0.2, 0.3}, {1, 0.9, 0.1, 0}};
  for (const Body& other : {Body(sheet), Body(Box{{1, 1, 0.001}}), Body(Cylinder{0.001, 3})}) {
    EXPECT_FALSE(only_grazes(sheet, upright, other, {}, 0.1));
    EXPECT_FALSE(only_grazes(Box{{1, 1, 0.001}}, upright, other, {}, 0.1));
  }
  for (const Pose& frame : frames) {
    const auto sunk = [&](double depth) {
      return only_grazes(sheet, frame, box_mesh({-0.5, -1, 0.001 - depth}, {2, 1, 0.003}), frame,
                         0.1);
    };
    EXPECT_TRUE(sunk(1e-7));
    EXPECT_TRUE(sunk(0.0009));
    EXPECT_FALSE(sunk(0.0011));
  }
  // A deeper graze elsewhere does not hide a fin that crosses.
  const Mesh frame = joined({box_mesh({2, -1, -1}, {3, 1, 1}), sheet});
  const Mesh block = box_mesh({2.95, -1, -1}, {4, 1, 1});
  EXPECT_TRUE(only_grazes(frame, {}, block, {}, 0.1));
  EXPECT_FALSE(
      only_grazes(frame, {}, joined({block, box_mesh({0, 0, -1}, {0.002, 1, 1})}), {}, 0.1));
}

TEST(Overlap, AShapeIntrudesIntoAFineMeshAsIntoItsBox) {
  Random random(8);
  const Mesh fine = fine_cube_mesh(1, 800);
  const Shape cube = Box{{1, 1, 1}};
  for (const Shape& shape :
       std::vector<Shape>{Sphere{0.4}, Cylinder{0.3, 0.8}, Cone{0.3, 0.8}, Box{{0.2, 0.3, 0.4}}}) {
    const Pose afar = {3 * random.direction(), random.rotation()};
    const Proximity apart = proximity(shape, afar, cube, {});
    const Pose sunk = {afar.position.vec() - (apart.distance + 0.01) * apart.normal, afar.rotation};
    const Overlap expected = overlap(shape, sunk, cube, {});
    const Overlap found = overlap(shape, sunk, fine, {});
    EXPECT_LE(found.intrusion, expected.intrusion_bound);
    EXPECT_GE(found.intrusion_bound, expected.intrusion);
    EXPECT_TRUE(only_grazes(fine, {}, shape, sunk, 1.01 * expected.intrusion));
    EXPECT_FALSE(only_grazes(fine, {}, shape, sunk, 0.99 * expected.intrusion));
  }
}

}  // namespace
}  // namespace abut::test
