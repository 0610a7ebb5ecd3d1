#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <vector>

#include "abut/fixed_contact.hpp"
#include "abut/proximity.hpp"
#include "convex/q32/contact.hpp"
#include "support/allocations.hpp"
#include "support/random.hpp"
#include "support/small_stack.hpp"

namespace abut::fixed {
namespace {

using detail::FixedShapeData;

constexpr std::int64_t one = std::int64_t{1} << 32;

Vec3 raw(std::int64_t x, std::int64_t y, std::int64_t z) { return {{x}, {y}, {z}}; }
Vec3 whole(std::int64_t x, std::int64_t y, std::int64_t z) {
  return raw(x * one, y * one, z * one);
}
Quaternion turn(std::int64_t w, std::int64_t x, std::int64_t y, std::int64_t z) {
  return {{w}, {x}, {y}, {z}};
}

struct Posed {
  Shape a;
  Pose pose_a;
  Shape b;
  Pose pose_b;

  [[nodiscard]] Contact query() const { return contact(a, pose_a, b, pose_b); }
  [[nodiscard]] Contact unfiltered() const {
    return detail::contact_of(detail::exact::proximity(
        FixedShapeData::of(a), pose_a, FixedShapeData::of(b), pose_b, {.gap = false}, {}, false));
  }
};

/// Draws pairs with the symmetries and coincidences that make exact ties.
class Drawer {
 public:
  explicit Drawer(std::uint64_t seed) : random_(seed) {}

  /// Lengths are within about 2^bits raw units.
  Posed pair(int bits) {
    bits_ = bits;
    const int layout = random_.integer(0, 6);
    is_lattice_ = layout < 2 || random_.integer(0, 4) == 0;
    Posed p = {shape(), {point(), rotation()}, shape(), {{}, rotation()}};
    const auto [w, x, y, z] = p.pose_a.rotation.quaternion();
    const Vec3 place = p.pose_a.position;
    if (layout == 1) {  // Tilted as little as can be.
      p.pose_a.rotation = turn(one << 30, random_.integer(-2, 2), 0, random_.integer(-2, 2));
      p.pose_b = {};
    } else if (layout == 2) {  // Concentric.
      p.pose_a.position = {};
    } else if (layout == 3) {  // In one plane.
      p.pose_a = {{place.x, place.y, {}}, Quaternion{w, {}, {}, z}};
      p.pose_b = {};
    } else if (layout == 4) {  // Twins, half a turn apart.
      p.b = p.a;
      p.pose_b = {{-place.x, place.y, -place.z}, Quaternion{-y, z, w, -x}};
    }
    return p;
  }

 private:
  Fixed64 number() {
    if (is_lattice_) return {random_.integer(-2, 2) * (std::int64_t{1} << (bits_ - 1))};
    return {static_cast<std::int64_t>(random_.bits()) >> (63 - bits_)};
  }
  Fixed64 size() { return {std::abs(number().raw) + (std::int64_t{1} << (bits_ - 1))}; }
  Fixed64 size_or_zero() { return random_.integer(0, 9) == 0 ? Fixed64{} : size(); }
  Vec3 point() { return {number(), number(), number()}; }
  Rotation rotation() { return Quaternion{size(), number(), number(), number()}; }
  Vec3 axis() { return random_.integer(0, 1) == 0 ? whole(0, 1, 0) : Vec3{number(), size(), {}}; }

  Shape shape() {
    const Fixed64 s = size();
    const Fixed64 t = size();
    switch (random_.integer(0, 14)) {
      case 0:
        return Point{};
      case 1:
        return Segment{{point(), point()}};
      case 2:
        return Triangle{{point(), point(), point()}};
      case 3:
        return Hull{{point(), point(), point(), point(), point(), point()}};
      case 4:
        return Sphere{s};
      case 5:
        return Box{{s, t, size()}};
      case 6:
        return Capsule{s, size_or_zero(), axis()};
      case 7:
        return Prism{{{-s, {}}, {{}, -t}, {s, {}}, {{}, t}}, size()};
      case 8:
        return CircleSlab{s, t};
      case 9:
      case 10:
        return CapsuleSlab{size_or_zero(), size_or_zero(), s, {t, {}, number()}};
      case 11:
      case 12:
        return Cone{size_or_zero(), s, axis()};
      default:
        return Cylinder{size_or_zero(), s, axis()};
    }
  }

  test::Random random_;
  int bits_ = 32;
  bool is_lattice_ = false;
};

TEST(FixedTies, ACapsulesWitnessIsAsNearItsMiddleAsTheOtherShapeReaches) {
  const Shape capsule = Capsule{{one}, {20 * one}, whole(1, 0, 0)};
  const Shape prism = Prism{
      {{{2 * one}, {-one}}, {{6 * one}, {-one}}, {{6 * one}, {one}}, {{4 * one}, {one}}}, {one}};
  const Shape rail = Segment{{whole(3, 1, 0), whole(6, 1, 0)}};
  for (const Shape& below : {prism, rail}) {
    for (const auto& [middle, witness] : {std::pair{0, 3}, {4, 4}, {9, 6}}) {
      const Pose pose = {whole(middle, 2, 0)};
      EXPECT_EQ(contact(capsule, pose, below, {}).anchor_b.world_point(), whole(witness, 1, 0));
      EXPECT_EQ(contact(below, {}, capsule, pose).anchor_b.world_point(), whole(witness, 1, 0));
    }
  }
}

TEST(FixedHulls, ADrumInALargeHullLeavesByTheFaceThatItsInscribedBallTouches) {
  std::vector<Vec3> points;
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner = whole(i % 2 * 2 - 1, i / 2 % 2 * 2 - 1, i / 4 * 2 - 1);
    for (const auto& [x, y, z] :
         {std::array{12, 4, 9}, {9, 4, 12}, {13, 3, 5}, {5, 3, 13}, {14, 1, 1}, {1, 1, 14}}) {
      points.push_back(raw(x * corner.x.raw, y * corner.y.raw, z * corner.z.raw));
    }
  }
  const Posed drum = {Cylinder{{one}, {2 * one}}, {whole(0, 1, 0)}, Hull{points}, {}};
  EXPECT_EQ(drum.query().depth, Fixed64{4 * one});
  EXPECT_EQ(drum.query().normal, whole(0, 1, 0));
  EXPECT_EQ(drum.query(), drum.unfiltered());
}

TEST(FixedStage, TheFilterChangesNoBit) {
  Drawer drawer(1);
  for (int i = 0; i < 1200; ++i) {
    const Posed pair = drawer.pair(std::array{32, 32, 61, 4}.at(i % 4));
    ASSERT_TRUE(pair.query() == pair.unfiltered()) << i;
  }
}

TEST(FixedStage, RestingShapesGetTheAnswerOfAllCandidates) {
  test::Random random(7);
  const std::array<Shape, 6> shapes = {Box{whole(1, 1, 2)},
                                       Box{whole(5, 1, 4)},
                                       Sphere{{one}},
                                       Cylinder{{2 * one}, {2 * one}},
                                       Cylinder{{one}, {3 * one + 1}, whole(1, 0, 0)},
                                       Capsule{{one}, {one}, whole(1, 0, 2)}};
  const auto yaw = [&] { return turn(random.integer(1, 5), 0, random.integer(-2, 2), 0); };
  const auto aside = [&] {
    return random.integer(-6, 6) * (one / 2) + random.integer(0, 1) * 12345;
  };
  for (int i = 0; i < 720; ++i) {
    const std::int64_t height =
        2 * one - std::array<std::int64_t, 3>{0, 1, one / 8}[random.integer(0, 2)];
    const Posed pair = {shapes[i % 6],
                        {raw(aside(), i % 5 == 0 ? -height : height, aside()), yaw()},
                        shapes[i / 6 % 6],
                        {{}, yaw()}};
    ASSERT_TRUE(pair.query() == pair.unfiltered()) << i;
  }
}

/// The signed distance from a shape to an anchor's point, in raw units, by the double stage.
double distance_to(const Shape& shape, const Anchor& anchor) {
  const Vec3& p = anchor.terms[0];
  const auto real = [](Fixed64 x) { return static_cast<double>(x.raw); };
  return proximity(abut::Point{}, {{real(p.x), real(p.y), real(p.z)}},
                   abut::Shape(detail::in_doubles(shape.description(), real)), {})
      .distance;
}

TEST(FixedStage, WitnessesAreOnTheirShapesAndMatched) {
  Drawer drawer(2);
  int contacts = 0;
  for (int i = 0; i < 1200; ++i) {
    const Posed pair = drawer.pair(32);
    const Contact found = pair.query();
    if (!found.in_contact()) continue;
    ++contacts;
    // Rounding three coordinates moves a point by at most 0.87 raw units.
    ASSERT_LT(std::abs(distance_to(pair.a, found.anchor_a)), 0.87) << i;
    ASSERT_LT(std::abs(distance_to(pair.b, found.anchor_b)), 0.87) << i;
    const Vec3 exit = found.anchor_b.offset_from(found.anchor_a).value_or(Vec3{});
    ASSERT_LE(length(exit - found.depth * found.normal).raw, 4 + found.depth.raw / one) << i;
  }
  EXPECT_GT(contacts, 600);
}

std::size_t allocations_on_small_stack(const std::vector<Posed>& pairs) {
  std::size_t allocations = 0;
  test::on_small_stack([&] {
    for (const Posed& pair : pairs)
      allocations += test::allocations_in([&] { return pair.query(); });
  });
  return allocations;
}

TEST(FixedStage, NeedsNoHeapAndLittleStack) {
  std::vector<Posed> pairs;
  Drawer drawer(3);
  pairs.reserve(1502);
  for (int i = 0; i < 1500; ++i) pairs.push_back(drawer.pair(i % 2 == 0 ? 32 : 61));
  // Sixteen pairs of rims, each with clusters of roots.
  const Fixed64 large = {one << 29};
  pairs.push_back({CapsuleSlab{large, large, large, whole(2, 0, 1)},
                   {raw(0, 0, -large.raw), turn(one << 30, -1, 0, -2)},
                   CapsuleSlab{large, {large.raw / 2}, large},
                   {}});
  // A repeated root of a polynomial of degree 8.
  pairs.push_back({Cone{{3 * one / 2}, {3 * one / 2}, whole(-1, 0, -1)},
                   {raw(one / 2, one / 2, 0), turn(one << 30, 0, 0, -1)},
                   CircleSlab{{one / 2}, {one / 2}},
                   {}});
  EXPECT_EQ(allocations_on_small_stack(pairs), 0);
}

// A long odd factor in a direction or quaternion changes no shape, only the length of the numbers
// behind each exact tie.
TEST(FixedStage, LongNumbersChangeNeitherAnswerNorMemory) {
  test::Random random(4);
  const auto cone = [&](std::int64_t size) {
    return Cone{{size * random.integer(1, 2)}, {size * random.integer(1, 2)}};
  };
  std::vector<Posed> pairs;
  for (int i = 0; i < 150; ++i) {
    const auto odd = [&] { return static_cast<std::int64_t>(random.bits() >> 6 | 1); };
    const std::int64_t size = odd();
    const std::int64_t k = odd();
    const auto step = [&] { return random.integer(-1, 1); };
    const std::array q = {1, step(), step(), step()};
    const Vec3 place = raw(size * step(), size * step(), size * step());
    Cone b = cone(size);
    const Posed plain = {cone(size), {place, turn(q[0], q[1], q[2], q[3])}, b, {}};
    b.axis = raw(0, odd(), 0);
    pairs.push_back({plain.a,
                     {place, turn(k * q[0], k * q[1], k * q[2], k * q[3])},
                     b,
                     {{}, turn(odd(), 0, 0, 0)}});
    ASSERT_EQ(pairs.back().query().relation, plain.query().relation) << i;
    ASSERT_EQ(pairs.back().query().depth, plain.query().depth) << i;
  }
  // A witness at exactly half a raw unit, where a rim meets a side.
  const std::int64_t size = 269369835496405717;
  const std::int64_t k = 732951214389809967;
  pairs.push_back({Cone{{size}, {2 * size}},
                   {raw(0, -size, -2 * size), turn(0, k, -k, k)},
                   Cone{{2 * size}, {2 * size}, raw(0, 0, 43456039674828103)},
                   {{}, turn(0, -888386620245181117, 0, 0)}});
  EXPECT_EQ(allocations_on_small_stack(pairs), 0);
}

/// Points on the parabola z = x² / 2^32, each of which is a corner.
std::vector<Vec3> parabola(std::int64_t half_count, std::int64_t y) {
  std::vector<Vec3> points;
  for (std::int64_t i = -half_count; i <= half_count; ++i) points.push_back(raw(i << 16, y, i * i));
  return points;
}

TEST(FixedHulls, AFaceOfSixtyThousandCornersNeedsNoHeap) {
  std::vector<Vec3> points = parabola(1 << 15, 0);
  points.push_back(raw(0, -one, one / 8));
  const Shape table = Hull{points};
  const Shape drum = Cylinder{{one / 64}, {2 * one}};
  const std::vector<Posed> pairs = {{drum, {raw(0, one, one / 8)}, table, {}},
                                    {drum, {raw(one / 16, one - 5, one / 8)}, table, {}}};
  EXPECT_EQ(pairs[0].query().relation, Relation::touching);
  EXPECT_EQ(pairs[1].query().depth.raw, 5);
  EXPECT_EQ(pairs[1].query().normal, whole(0, 1, 0));
  EXPECT_EQ(allocations_on_small_stack(pairs), 0);
}

TEST(FixedHulls, TwoFacesOfThousandsOfCornersNeedNoHeap) {
  std::vector<Vec3> points = parabola(1 << 11, 0);
  const std::vector<Vec3> top = parabola(1 << 11, one);
  points.insert(points.end(), top.begin(), top.end());
  const Shape block = Hull{points};
  const std::vector<Posed> pairs = {
      {block, {raw(0, one, 0)}, block, {}},
      {block, {raw(77, one - 5, 1000), turn(one, 0, 12345, 0)}, block, {}},
      {block, {raw(0, one, 0), turn(one << 30, 1, 0, 3)}, block, {}}};
  EXPECT_EQ(pairs[0].query().relation, Relation::touching);
  EXPECT_EQ(pairs[1].query().depth.raw, 5);
  EXPECT_EQ(pairs[1].query().normal, whole(0, 1, 0));
  EXPECT_EQ(pairs[2].query().relation, Relation::overlapping);
  EXPECT_EQ(allocations_on_small_stack(pairs), 0);
}

// At this size doubles prove nothing, so each query runs the exact stage.
TEST(FixedHulls, CullingALargeHullChangesNoBit) {
  test::Random random(5);
  const auto point = [&](double size) {
    const abut::Vec3 p = random.direction();
    return raw(static_cast<std::int64_t>(size * p.x), static_cast<std::int64_t>(size * p.y),
               static_cast<std::int64_t>(size * p.z));
  };
  Hull hull;
  for (int i = 0; i < 600; ++i) hull.points.push_back(point(0x1p56));
  const Shape ball = hull;
  std::vector<Posed> pairs;
  for (int i = 0; i < 6; ++i) {
    const Shape other = i % 3 == 0 ? Shape(Cylinder{{one << 22}, {one << 23}})
                                   : Segment{{point(0x1p54), point(0x1p54)}};
    pairs.push_back({other, {point(0x1p54 * i), turn(5, i, 2, -1)}, ball, {}});
    ASSERT_EQ(pairs.back().query(), pairs.back().unfiltered()) << i;
  }
  pairs.push_back({ball, {point(0x1p55), turn(5, 1, 2, -1)}, ball, {}});
  EXPECT_EQ(allocations_on_small_stack(pairs), 0);
}

// The rims meet at (25, 25, 0), with tangents along Z and along (-4, 3, 0).
TEST(FixedStage, RimsTouchAndOneRawUnitDecides) {
  // From the meeting, a spoke of (12, 16, -15) and half the axis, (9, 12, 20), lead to the centre.
  const Vec3 centre = whole(46, 53, 5);
  const Shape upright = Cylinder{{25 * one}, {50 * one}};
  const Shape leaning = Cylinder{{25 * one}, {50 * one}, whole(9, 12, 20)};
  const auto lifted = [&](std::int64_t step) {
    return contact(leaning, {centre + raw(0, step, 0)}, upright, {});
  };
  const Contact touch = lifted(0);
  EXPECT_EQ(touch.relation, Relation::touching);
  EXPECT_TRUE(touch.normal == normalized(whole(3, 4, 0)));
  EXPECT_TRUE(touch.anchor_b.terms[0] == whole(25, 25, 0));
  EXPECT_TRUE(touch.anchor_a.terms[0] == whole(-21, -28, -5));
  EXPECT_EQ(lifted(1).relation, Relation::separated);
  EXPECT_EQ(lifted(-1).depth.raw, 1);
  EXPECT_EQ(lifted(-1000).depth.raw, 800);
}

TEST(FixedTies, AConeLeavesAHorizontalFaceByItsBase) {
  const Shape cone = Cone{{4 * one}, {2 * one}};
  const Shape face = Triangle{{whole(-50, 0, -50), whole(50, 0, -50), whole(0, 0, 50)}};
  const Contact found = contact(cone, {}, face, {});
  EXPECT_TRUE(found.normal == whole(0, 1, 0));
  EXPECT_TRUE(found.anchor_a.terms[0] == whole(0, -1, 0));
  EXPECT_TRUE(contact(face, {}, cone, {}).anchor_b == found.anchor_a);
}

TEST(FixedTies, ARadialTieIsSettledInTheCylindersFrame) {
  const Shape drum = Cylinder{{one}, {10 * one}};
  const Pose yawed = {{}, turn(2, 0, 1, 0)};
  for (const Shape& other : {Shape(Point{}), Shape(Capsule{{one}, {one}})}) {
    EXPECT_TRUE(contact(other, {}, drum, yawed).normal == normalized(whole(3, 0, -4)));
    EXPECT_TRUE(contact(other, {}, drum, yawed).anchor_b.terms[0] == whole(1, 0, 0));
    EXPECT_TRUE(contact(drum, yawed, other, {}).anchor_a.terms[0] == whole(1, 0, 0));
  }
}

TEST(FixedTies, ASlabWithoutACoreIsTheCircleSlab) {
  Drawer drawer(6);
  const Shape stadium = CapsuleSlab{{one}, {}, {one / 2}, whole(3, 0, 1)};
  const Shape disc = CircleSlab{{one}, {one / 2}};
  for (int i = 0; i < 200; ++i) {
    const Posed p = drawer.pair(32);
    ASSERT_EQ(contact(p.a, p.pose_a, stadium, p.pose_b), contact(p.a, p.pose_a, disc, p.pose_b))
        << i;
  }
}

TEST(FixedTies, HalfRawEndsRoundToEven) {
  const Shape floor = Box{whole(9, 1, 9)};
  for (const auto& [height, depth] : {std::pair{1, 0}, {3, 2}, {5, 2}, {7, 4}}) {
    const Contact found = contact(Cylinder{{one}, {height}}, {whole(0, 1, 0)}, floor, {});
    EXPECT_EQ(found.relation, Relation::overlapping);
    EXPECT_EQ(found.depth.raw, depth);
    EXPECT_TRUE(found.anchor_a.terms[0] == raw(0, -depth, 0));
  }
}

}  // namespace
}  // namespace abut::fixed
