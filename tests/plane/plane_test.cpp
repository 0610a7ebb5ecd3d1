#include "abut/plane.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

Loop rectangle(double left, double bottom, double right, double top, bool is_clockwise = false) {
  Loop loop = {{{left, bottom}, {right, bottom}, {right, top}, {left, top}}};
  if (is_clockwise) std::ranges::reverse(loop.points);
  return loop;
}

Loop star(Random& random, const Vec2& middle, int corners) {
  Loop loop;
  for (int i = 0; i < corners; ++i) {
    const Vec2 offset = Pose2({}, 2 * std::numbers::pi * i / corners).direction();
    const double radius = random.uniform(0.3, 1);
    loop.points.push_back({middle.x + radius * offset.x, middle.y + radius * offset.y});
  }
  return loop;
}

Pose2 plane_pose(Random& random, double reach) {
  const Vec3 numbers = random.point();
  return Pose2({reach * numbers.x, reach * numbers.y}, 3 * numbers.z);
}

// Rectangles on a lattice, which share sides and corners and hold each other. Their inside is
// worked out cell by cell.
class Tiles {
 public:
  static constexpr int size = 6;

  explicit Tiles(Random& random) : tiles_(random.integer(1, 5)) {
    for (Tile& tile : tiles_) {
      tile = {random.integer(0, size - 1), random.integer(0, size - 1)};
      tile.right = random.integer(tile.left + 1, size);
      tile.top = random.integer(tile.bottom + 1, size);
      tile.is_clockwise = random.integer(0, 1) == 1;
    }
    if (random.integer(0, 1) == 1) tiles_[0] = {0, 0, size, size};
    std::ranges::stable_sort(tiles_, std::greater(), &Tile::area);
    for (Tile& tile : tiles_) {
      const Tile* least = nullptr;
      for (const Tile& other : tiles_) {
        if (other.holds(tile) && other.area() > tile.area() &&
            (!least || other.area() < least->area()))
          least = &other;
      }
      if (least && !least->hole_in && least->is_clockwise != tile.is_clockwise)
        tile.hole_in = least;
    }
  }

  // With a repeated point and one in the middle of a side, each moved by `map`.
  template <class Map>
  [[nodiscard]] Curve curve(const Map& map) const {
    std::vector<Loop> loops;
    loops.reserve(tiles_.size());
    for (const Tile& t : tiles_) {
      auto& points =
          loops.emplace_back(rectangle(t.left, t.bottom, t.right, t.top, t.is_clockwise)).points;
      if (t.top % 2 == 0) points.push_back(points[0]);
      if (t.left % 2 == 0) points.insert(points.begin() + 1, {t.left + 0.5, points[0].y});
      std::ranges::transform(points, points.begin(), map);
    }
    return Curve(loops);
  }

  [[nodiscard]] bool fills(int x, int y) const {
    const Tile cell = {x, y, x + 1, y + 1};
    return std::ranges::any_of(tiles_, [&](const Tile& tile) {
      return !tile.hole_in && tile.holds(cell) &&
             std::ranges::none_of(tiles_, [&](const Tile& hole) {
               return hole.hole_in == &tile && hole.holds(cell);
             });
    });
  }

  [[nodiscard]] double distance_to_cells(const Vec2& point, bool filled) const {
    double least = INFINITY;
    for (int x = -2; x < size + 2; ++x) {
      for (int y = -2; y < size + 2; ++y) {
        if (fills(x, y) != filled) continue;
        least = std::min(least, std::hypot(std::max({x - point.x, point.x - x - 1, 0.0}),
                                           std::max({y - point.y, point.y - y - 1, 0.0})));
      }
    }
    return least;
  }

 private:
  struct Tile {
    int left, bottom, right, top;
    bool is_clockwise = false;
    const Tile* hole_in = nullptr;

    [[nodiscard]] int area() const { return (right - left) * (top - bottom); }
    [[nodiscard]] bool holds(const Tile& t) const {
      return left <= t.left && bottom <= t.bottom && right >= t.right && top >= t.top;
    }
  };
  std::vector<Tile> tiles_;
};

TEST(PlaneInside, IsTheUnionOfLoopsLessTheirHoles) {
  Random random(1);
  for (int round = 0; round < 150; ++round) {
    const Tiles tiles(random);
    // Both maps are exact. The second turns, and multiplies lengths by 5.
    const double unit = std::array{1.0, 0x1p-500, 0x1p300}[round % 3];
    const bool turns = round % 2 == 1;
    const auto map = [&](const Vec2& p) {
      return turns ? Vec2{unit * (3 * p.x - 4 * p.y + 1e6), unit * (4 * p.x + 3 * p.y)}
                   : Vec2{unit * p.x, unit * p.y};
    };
    const Curve curve = tiles.curve(map);
    for (int i = 0; i < 40; ++i) {
      const Vec2 point = {0.5 * random.integer(-1, 13), 0.5 * random.integer(-1, 13)};
      const CurvePoint found = closest_surface_point(curve, {}, map(point));
      const double depth = tiles.distance_to_cells(point, false);
      ASSERT_EQ(found.location == Location::inside, depth > 0) << round;
      ASSERT_EQ(found.location == Location::on_surface, found.signed_distance == 0) << round;
      const double distance = found.signed_distance / unit / (turns ? 5 : 1);
      // A hole's side that lies on its loop's is a line with no inside.
      if (depth == 0)
        ASSERT_LE(distance, tiles.distance_to_cells(point, true) + 1e-9) << round;
      else
        ASSERT_NEAR(distance, -depth, 1e-9) << round;
    }
  }
}

TEST(PlaneInside, LoopsThatCrossThemselvesFillWhatTheyWindRound) {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    Loop loop = {std::vector<Vec2>(9)};
    for (Vec2& point : loop.points) point = plane_pose(random, 1).position();
    const auto is_wound_round = [&](const Vec2& p) {
      double angle = 0;
      for (Vec2 a = loop.points.back(); const Vec2& b : loop.points) {
        angle += std::atan2((a.x - p.x) * (b.y - p.y) - (a.y - p.y) * (b.x - p.x),
                            (a.x - p.x) * (b.x - p.x) + (a.y - p.y) * (b.y - p.y));
        a = b;
      }
      return std::abs(angle) > 1;
    };
    const auto is_filled_around = [&](const Vec2& middle, double radius) {
      bool is_filled = true;
      for (int i = 0; i < 256; ++i)
        is_filled &= is_wound_round(Pose2(middle, 0.02454 * i).to_world({radius, 0}));
      return is_filled;
    };
    const Curve curve({loop});
    for (int i = 0; i < 20; ++i) {
      const Vec2 point = plane_pose(random, 0.7).position();
      const CurvePoint found = closest_surface_point(curve, {}, point);
      ASSERT_EQ(found.signed_distance < 0, is_wound_round(point));
      if (found.signed_distance > 0) {
        const CurveDistance all = brute_force_distance(curve, {}, Curve({Loop{{point}}}), {});
        EXPECT_NEAR(found.signed_distance, all.distance, 1e-15);
        continue;
      }
      EXPECT_TRUE(is_filled_around(point, -0.999 * found.signed_distance));
      EXPECT_FALSE(is_filled_around(found.closest, 1e-7));
    }
  }
}

TEST(PlaneInside, AnOpenLoopHasNoneUnlessItEndsWhereItStarts) {
  Loop loop = rectangle(0, 0, 4, 2);
  loop.closed = false;
  EXPECT_EQ(closest_surface_point(Curve({loop}), {}, {1, 0.5}),
            (CurvePoint{Location::outside, 0.5, {1, 0}, 0}));
  loop.points.push_back(loop.points[0]);
  const Curve with_flag({loop, {{{3, 1}, {6, 1}}, false}, {{{9, 9}}}});
  EXPECT_EQ(closest_surface_point(with_flag, {}, {3.25, 1}),
            (CurvePoint{Location::inside, -0.75, {4, 1}, 1}));
  EXPECT_EQ(locate(with_flag, {}, {5, 1}), Location::on_surface);
  EXPECT_EQ(locate(with_flag, {}, {9, 9}), Location::on_surface);
  EXPECT_EQ(locate(with_flag, {}, {std::nextafter(4, 5), 0.5}), Location::outside);
  EXPECT_EQ(refused_field([&] {
              return locate_batch(with_flag, {}, {{{0, 0}, {NAN, 0}}});
            }),
            "points[1]");
}

TEST(PlaneGrid, EqualsItsPoints) {
  Random random(3);
  for (int round = 0; round < 24; ++round) {
    const std::vector curves = {Tiles(random).curve(std::identity()),
                                Curve({star(random, {}, 40), star(random, {0.5, 0}, 7)})};
    const std::vector poses = {round % 3 == 0 ? plane_pose(random, 1) : Pose2(),
                               plane_pose(random, 3)};
    const std::vector<double> ys = {-3, -1, 0, 0.25, 1, 2, 2.125, 4, 6, 7};
    Grid grid = {
        .origin = {-3, -3}, .spacing = {0.25, 0.25}, .shape = {45, 37, 1}, .first = {-1, 2}};
    if (round % 2 == 1) grid.order = GridOrder::fortran;
    if (round % 5 == 0) grid.axes[1] = ys, grid.shape[1] = ys.size();
    const double band = round % 4 < 2 ? INFINITY : 0.6;
    std::vector<double> values(node_count(grid));
    std::vector<std::uint8_t> mask(values.size());
    std::vector<std::int32_t> ids(values.size());
    signed_distance_grid(curves, poses, grid, band, values, ids);
    inside_grid(curves[0], poses[0], grid, mask);
    for (std::size_t i = 0; i < grid.shape[0]; ++i) {
      for (std::size_t j = 0; j < grid.shape[1]; ++j) {
        const Vec2 point = {-3.25 + 0.25 * static_cast<double>(i),
                            round % 5 == 0 ? ys[j] : -2.5 + 0.25 * static_cast<double>(j)};
        const std::size_t place = round % 2 == 1 ? j * grid.shape[0] + i : i * grid.shape[1] + j;
        const double first = closest_surface_point(curves[0], poses[0], point).signed_distance;
        const double second = closest_surface_point(curves[1], poses[1], point).signed_distance;
        ASSERT_EQ(values[place], std::clamp(std::min(first, second), -band, band)) << round;
        ASSERT_EQ(mask[place], first < 0) << round;
        if (std::abs(values[place]) == band) continue;
        ASSERT_EQ(ids[place], second < first) << round;
      }
    }
  }
}

TEST(PlaneGrid, MayBeOneNodeWide) {
  const Curve wedge({Loop{{{-2, -1}, {2, -1}, {0, 3}}}});
  const std::array<std::vector<std::uint8_t>, 2> expected = {
      {{0, 0, 1, 1, 1, 0, 0}, {0, 0, 0, 1, 1, 1, 0}}};
  for (const GridOrder order : {GridOrder::c, GridOrder::fortran}) {
    for (const std::size_t axis : {0, 1}) {
      Grid grid = {.spacing = {1, 1}, .shape = {1, 1, 1}, .order = order};
      grid.shape[axis] = 7;
      grid.first[axis] = -3;
      std::vector<std::uint8_t> mask(7);
      inside_grid(wedge, {}, grid, mask);
      EXPECT_EQ(mask, expected[axis]);
    }
  }
}

TEST(PlanePairs, EqualTheLoopOverAllPairs) {
  Random random(4);
  std::vector<Curve> curves;
  std::vector<Pose2> poses;
  std::vector<Loop> loops;
  for (int i = 0; i < 60; ++i) {
    curves.emplace_back(std::vector{star(random, {}, 8)});
    poses.push_back(plane_pose(random, 8));
    loops.push_back(curves.back().moved(poses.back()).loops()[0]);
  }
  std::vector<CloseCurves> expected;
  for (std::size_t a = 0; a < curves.size(); ++a) {
    for (std::size_t b = a + 1; b < curves.size(); ++b) {
      const CurveDistance found = brute_force_distance(curves[a], poses[a], curves[b], poses[b]);
      if (found.distance < 0.5) expected.push_back({a, b, found});
    }
  }
  ASSERT_GT(expected.size(), 20);
  EXPECT_EQ(close_pairs(curves, poses, 0.5), expected);
  for (auto& [a, b, closest] : expected) closest.segment_a += 8 * a, closest.segment_b += 8 * b;
  EXPECT_EQ(close_pairs(Curve(loops), 0.5), expected);
  EXPECT_EQ(refused_field([&] { return close_pairs(curves, {}, 1); }), "poses");
}

TEST(PlaneSweep, WorkedCases) {
  const Curve square({rectangle(-1, -1, 1, 1)});
  const Curve ring({rectangle(-9, -9, 9, 9), rectangle(-5, -5, 5, 5, true)});
  const CurveContact in_hole = first_contact(square, {{}, Pose2({1000, 0})}, ring, {});
  EXPECT_EQ(in_hole.outcome, SweepOutcome::contact);
  EXPECT_LE(in_hole.time, 0.004);
  EXPECT_NEAR(in_hole.time, 0.004, 1e-11);
  EXPECT_EQ(in_hole.normal, (Vec2{-1, 0}));

  const auto from = [&](double x) { return first_contact(square, {Pose2({x, 0}), {}}, ring, {}); };
  EXPECT_EQ(from(7).outcome, SweepOutcome::contact_at_start);
  EXPECT_EQ(from(4).outcome, SweepOutcome::contact_at_start);
  EXPECT_EQ(from(4).normal, (Vec2{-1, 0}));
  EXPECT_EQ(from(3.999).outcome, SweepOutcome::clear);

  // A rod turns half round, anticlockwise, and meets a point at a quarter turn.
  const Curve rod({{{{0, 0}, {2, 0}}, false}});
  const Motion2 half_turn = {{}, Pose2::from_direction({}, {-1, 0})};
  EXPECT_NEAR(first_contact(rod, half_turn, Curve({Loop{{{0, 1}}}}), {}).time, 0.5, 1e-8);
  EXPECT_EQ(first_contact(rod, half_turn, Curve({Loop{{{0, -1}}}}), {}).outcome,
            SweepOutcome::clear);
}

TEST(PlaneSweep, IsNeverLateAndEndsWithinTheTolerance) {
  Random random(5);
  int contacts = 0;
  for (int round = 0; round < 100; ++round) {
    const Curve a({star(random, {}, 30)});
    const Curve b({star(random, {}, 5)});
    const Motion2 motion_a = {plane_pose(random, 3), plane_pose(random, 2)};
    const Motion2 motion_b = {plane_pose(random, 3), plane_pose(random, 2)};
    const CurveContact found = first_contact(a, motion_a, b, motion_b);
    ASSERT_EQ(found.outcome == SweepOutcome::contact_at_start,
              collides(a, motion_a.from, b, motion_b.from));
    ASSERT_NE(found.outcome, SweepOutcome::undecided);
    for (int i = 0; i <= 40 && found.time > 0; ++i) {
      const double time = found.time * (i / 40.0);
      ASSERT_FALSE(collides(a, pose_at(motion_a, time), b, pose_at(motion_b, time)));
    }
    if (found.outcome != SweepOutcome::contact) continue;
    ++contacts;
    EXPECT_LE(distance(a, pose_at(motion_a, found.time), b, pose_at(motion_b, found.time)).distance,
              1.001 * found.tolerance);
    EXPECT_NEAR(std::hypot(found.normal.x, found.normal.y), 1, 1e-12);
  }
  EXPECT_GT(contacts, 20);
}

}  // namespace
}  // namespace abut::test
