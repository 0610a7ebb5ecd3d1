#include "abut/shape.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <string>

#include "abut/shape_fields.hpp"
#include "support/checks.hpp"

namespace abut {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

std::string refused(const Shape::Description& description) {
  return test::refused_field([&] { return Shape(description); });
}

TEST(Shape, KeepsItsDescription) {
  const Cylinder drum = {.radius = 0.5, .height = 2, .axis = {0, 0, 7}};
  const Shape shape = drum;
  EXPECT_EQ(std::get<Cylinder>(shape.description()), drum);
}

// Stored data holds the tags, so this list only grows.
TEST(ShapeTable, KeepsItsTagsAndTheOrderOfFields) {
  std::string rows;
  for (const ShapeType& type : shape_types) {
    const Shape::Description blank = blank_description(type);
    EXPECT_EQ(&type_of(blank), find_shape_type(type.name));
    rows += std::to_string(type.tag) + " " + std::string(type.name);
    for_each_field(blank, [&](std::string_view name, const auto&) { (rows += ' ') += name; });
    rows += ", ";
  }
  EXPECT_EQ(rows,
            "0 point, 1 segment points, 2 triangle points, 3 hull points, 4 sphere radius, "
            "5 box half_extents, 6 capsule radius length axis, 7 cylinder radius height axis, "
            "8 cone radius height axis, 9 circle_slab radius half_thickness, "
            "10 capsule_slab radius length half_thickness axis, 11 prism footprint half_thickness, "
            "12 half_space normal, 13 ellipsoid radii, ");
}

TEST(Shape, NamesTheFieldThatItRefuses) {
  EXPECT_EQ(refused(Sphere{-1}), "radius");
  EXPECT_EQ(refused(Sphere{nan}), "radius");
  EXPECT_EQ(refused(Sphere{2e100}), "radius");
  EXPECT_EQ(refused(Box{{1, -5e-324, 1}}), "half_extents");
  EXPECT_EQ(refused(Capsule{1, -1}), "length");
  EXPECT_EQ(refused(Cylinder{1, 1, {}}), "axis");
  EXPECT_EQ(refused(Cone{1, nan}), "height");
  EXPECT_EQ(refused(CircleSlab{1, -1}), "half_thickness");
  EXPECT_EQ(refused(CapsuleSlab{1, 1, 1, {1, 1e-300, 0}}), "axis");
  EXPECT_EQ(refused(HalfSpace{{}}), "normal");
  EXPECT_EQ(refused(Ellipsoid{{1, -1, 1}}), "radii");
  EXPECT_EQ(refused(Hull{}), "points");
  EXPECT_EQ(refused(Hull{{{}, {0, nan, 0}}}), "points[1]");
  EXPECT_EQ(refused(Triangle{{{{}, {}, {1e101, 0, 0}}}}), "points[2]");
  EXPECT_EQ(refused(Prism{{}, 1}), "footprint");
}

TEST(Shape, AnyLengthMayBeZero) {
  for (const Shape::Description& description : std::initializer_list<Shape::Description>{
           Sphere{}, Box{}, Capsule{}, Cylinder{}, Cone{}, CircleSlab{}, CapsuleSlab{}, Segment{},
           Triangle{}, Prism{{{0, 0}}, 0}}) {
    EXPECT_EQ(refused(description), "accepted");
  }
}

TEST(Shape, AFootprintMustKeepToItsHull) {
  const auto outline = [](std::vector<Vec2> points) {
    return refused(Prism{std::move(points), 1});
  };
  EXPECT_EQ(outline({{0, 0}, {2, 0}, {2, 2}, {0, 2}}), "accepted");
  EXPECT_EQ(outline({{0, 1}, {0, 2}, {0, 2}, {2, 2}, {2, 0}, {1, 0}, {0, 0}, {0, 1}}), "accepted");
  EXPECT_EQ(outline({{0, 0}, {3, 3}, {1, 1}}), "accepted");
  EXPECT_EQ(outline({{0, 0}, {1, 5e-324}, {2, 0}, {2, 2}, {0, 2}}), "footprint");
  EXPECT_EQ(outline({{0, 0}, {2, 2}, {2, 0}, {0, 2}}), "footprint");
  // A pentagram turns the same way at every corner.
  EXPECT_EQ(outline({{0, 3}, {2, -2}, {-3, 1}, {3, 1}, {-2, -2}}), "footprint");
}

}  // namespace
}  // namespace abut
