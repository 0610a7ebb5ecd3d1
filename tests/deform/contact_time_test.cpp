#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "abut/deform.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

namespace abut::test {
namespace {

using namespace detail;

constexpr ContactTime never = {};
constexpr ContactTime at_time(double time) { return {true, time}; }

// Against the triangle with the corners 0, 4 x and 4 y, which stays.
ContactTime vertex_moves(const Vec3& from, const Vec3& to) {
  return vertex_face_contact({from, {}, {4, 0, 0}, {0, 4, 0}}, {to, {}, {4, 0, 0}, {0, 4, 0}});
}

// Against the segment from 0 to 4 x, which stays.
ContactTime edge_moves(const Vec3& p, const Vec3& q, const Vec3& shift) {
  return edge_edge_contact({p, q, {}, {4, 0, 0}}, {p + shift, q + shift, {}, {4, 0, 0}});
}

TEST(ContactTime, IsRoundedDown) {
  EXPECT_EQ(vertex_moves({1, 1, 1}, {1, 1, -3}), at_time(0.25));
  // The nearest double is under a third, and over a tenth.
  EXPECT_EQ(vertex_moves({1, 1, 1}, {1, 1, -2}), at_time(1.0 / 3));
  EXPECT_EQ(vertex_moves({1, 1, 1}, {1, 1, -9}), at_time(std::nextafter(0.1, 0)));
  EXPECT_EQ(vertex_moves({1, 1, 0x1p-1074}, {1, 1, -1e100}), at_time(0));
}

TEST(ContactTime, CountsBothEndsOfTheWayAndTheRim) {
  EXPECT_EQ(vertex_moves({1, 1, 0}, {1, 1, 1}), at_time(0));
  EXPECT_EQ(vertex_moves({1, 1, 1}, {1, 1, 0}), at_time(1));
  EXPECT_EQ(vertex_moves({1, 1, 1}, {1, 1, 0x1p-1074}), never);
  EXPECT_EQ(vertex_moves({2, 2, 1}, {2, 2, -1}), at_time(0.5));
  EXPECT_EQ(vertex_moves({2, 2 + 0x1p-51, 1}, {2, 2, -1}), never);
  EXPECT_EQ(edge_moves({4, -1, 1}, {4, 1, 1}, {0, 0, -2}), at_time(0.5));
  EXPECT_EQ(edge_moves({4 + 0x1p-50, -1, 1}, {4, 1, 1}, {0, 0, -2}), never);
}

TEST(ContactTime, FollowsMotionWithinAPlaneOrALine) {
  EXPECT_EQ(vertex_moves({-1, 1, 0}, {7, 1, 0}), at_time(0.125));
  EXPECT_EQ(vertex_moves({-2, 0, 0}, {6, 0, 0}), at_time(0.25));
  EXPECT_EQ(vertex_moves({-1, 4, 0}, {1, 4, 0}), at_time(0.5));
  EXPECT_EQ(vertex_moves({-1, -0x1p-900, 0}, {7, -0x1p-900, 0}), never);
  EXPECT_EQ(edge_moves({1, 1, 0}, {2, 1, 0}, {0, -4, 0}), at_time(0.25));
  EXPECT_EQ(edge_moves({6, 0, 0}, {7, 0, 0}, {-16, 0, 0}), at_time(0.125));
  EXPECT_EQ(edge_moves({6, 0, 0}, {7, 0, 0}, {-1, 0, 0}), never);
  EXPECT_EQ(edge_moves({1, 1, 1}, {1, 1, 1}, {0, -2, -2}), at_time(0.5));
}

TEST(ContactTime, FindsAnIrrationalTimeAndAGraze) {
  // The edge from the origin to (4 t, 2) meets the point (1, t) when 2 t² = 1.
  const FourPoints start = {{{}, {0, 2, 0}, {1, 0, -1}, {1, 0, 1}}};
  const FourPoints end = {{{}, {4, 2, 0}, {1, 1, -1}, {1, 1, 1}}};
  EXPECT_EQ(edge_edge_contact(start, end), at_time(std::nextafter(std::sqrt(0.5), 0)));
  // With s = 3 t - 1, the edge from the origin to (2, 2 s) meets the point (1 - s, s) only when s²
  // = 0.
  const auto graze = [](double lift) {
    return edge_edge_contact({{{}, {2, -2, 0}, {2, -1 + lift, -1}, {2, -1 + lift, 1}}},
                             {{{}, {2, 4, 0}, {-1, 2 + lift, -1}, {-1, 2 + lift, 1}}});
  };
  EXPECT_EQ(graze(0), at_time(1.0 / 3));
  EXPECT_EQ(graze(0x1p-51), never);
  EXPECT_NEAR(graze(-0x1p-50).time, (1 - 0x1p-25) / 3, 1e-15);
}

struct SmallMotion {
  FourPoints start;
  FourPoints end;
  std::size_t first_size;

  [[nodiscard]] ContactTime contact() const {
    return (first_size == 1 ? vertex_face_contact : edge_edge_contact)(start, end);
  }

  // At the time `part / whole`, with lengths times `whole`.
  [[nodiscard]] double squared_gap(double part, double whole) const {
    FourPoints now;
    for (std::size_t i = 0; i < 4; ++i) now[i] = (whole - part) * start[i] + part * end[i];
    return exact_squared_distance(std::span(now).first(first_size),
                                  std::span(now).subspan(first_size))
        .get_d();
  }
};

// Small whole numbers in space, in a tilted plane or on a line: full of ties and collapses.
SmallMotion small_motion(Random& random, int round) {
  const Matrix3 axes = {{{1, 1, 0}, {0, 1, -1}, {1, 0, 2}}};
  const auto point = [&] {
    Vec3 sum;
    for (int axis = 0; axis <= round % 5 && axis < 3; ++axis)
      sum = sum + random.integer(-2, 2) * axes[axis];
    return sum;
  };
  SmallMotion motion = {.first_size = round % 2 == 0 ? 1U : 2U};
  for (std::size_t i = 0; i < 4; ++i) {
    motion.start[i] = point();
    motion.end[i] = random.integer(0, 3) == 0 ? motion.start[i] : point();
  }
  return motion;
}

TEST(ContactTime, AgreesWithRationalDistancesAlongTheWay) {
  Random random(1);
  int hits = 0;
  for (int round = 0; round < 600; ++round) {
    const SmallMotion motion = small_motion(random, round);
    const auto [found, time] = motion.contact();
    hits += found ? 1 : 0;
    if (found) {
      ASSERT_LT(motion.squared_gap(time, 1), 1e-27) << round;
    }
    for (int part = 0; part <= 12 && (!found || part < 12 * time - 1e-9); ++part)
      ASSERT_GT(motion.squared_gap(part, 12), 0) << round;
  }
  EXPECT_GT(hits, 150);
  EXPECT_LT(hits, 450);
}

TEST(ContactTime, DependsOnNeitherOrderNorScaleNorTheFramesMotion) {
  Random random(2);
  for (int round = 0; round < 1000; ++round) {
    const SmallMotion motion = small_motion(random, round);
    const ContactTime expected = motion.contact();
    const double scale = std::array{1.0, 0x1p-1070, 0x1p280}[round % 3];
    SmallMotion seen = motion;
    for (Vec3& point : seen.start) point = scale * (point + Vec3{0x1p48, 3, -7});
    for (Vec3& point : seen.end) point = scale * (point + Vec3{-5, 0x1p40, 0});
    std::swap(seen.start[2], seen.start[3]);
    std::swap(seen.end[2], seen.end[3]);
    ASSERT_EQ(seen.contact(), expected) << round;
    std::swap(seen.start, seen.end);
    ASSERT_EQ(seen.contact().found, expected.found) << round;
  }
}

TEST(ContactTime, RefusesBadInputByName) {
  const FourPoints sound = {};
  const FourPoints faulty = {{{}, {}, {0, NAN, 0}, {}}};
  EXPECT_EQ(refused_field([&] { return vertex_face_contact(sound, faulty); }), "end");
  const std::vector rows = {sound, faulty, sound};
  EXPECT_EQ(refused_field([&] { return edge_edge_contact_batch(rows, rows); }), "starts[1]");
  EXPECT_EQ(refused_field([&] { return edge_edge_contact_batch(rows, {}); }), "ends");
  EXPECT_TRUE(edge_edge_contact_batch({}, {}).empty());
}

// A query is eight rows: three fractions, and whether the primitives touch.
TEST(ContactTime, AgreesWithThePublicQueries) {
  const char* real = std::getenv("ABUT_REAL");
  if (real == nullptr) GTEST_SKIP() << "ABUT_REAL does not name the folder of public files";
  std::size_t count = 0;
  const auto folder = std::filesystem::path(real) / "moving-primitives";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".csv") continue;
    const bool has_face = entry.path().parent_path().filename() == "vertex-face";
    std::ifstream file(entry.path());
    std::array<FourPoints, 2> points;
    std::size_t row = 0;
    for (std::string line; std::getline(file, line); ++row) {
      std::ranges::replace(line, ',', ' ');
      std::istringstream words(line);
      std::array<double, 7> n = {};
      for (double& number : n) words >> number;
      points[row / 4 % 2][row % 4] = {n[0] / n[1], n[2] / n[3], n[4] / n[5]};
      if (row % 8 != 7) continue;
      ++count;
      const SmallMotion motion = {points[0], points[1], has_face ? 1U : 2U};
      EXPECT_EQ(motion.contact().found, n[6] != 0) << entry.path() << ", row " << row;
    }
  }
  EXPECT_EQ(count, 5279U);
}

}  // namespace
}  // namespace abut::test
