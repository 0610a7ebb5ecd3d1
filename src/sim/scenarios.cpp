#include "abut/scenarios.hpp"

#include <array>

#include "abut/bounding.hpp"
#include "abut/error.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

// The order of a call's arguments is not fixed, so each draw has a statement or braces of its own.
namespace abut::sim {

using namespace detail;

namespace {

// SplitMix64.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  // From -1 to 1.
  double number() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (static_cast<double>((bits ^ (bits >> 31)) >> 12) + 0.5) * 0x1p-51 - 1;
  }

  Vec3 point() { return {number(), number(), number()}; }
  Rotation rotation() { return Quaternion{number(), number(), number(), number()}; }

  // Of 16 points on an ellipsoid with these half axes.
  Shape hull(const Vec3& half) {
    Hull hull;
    for (int i = 0; i < 16; ++i) {
      const Vec3 unit = normalized(point());
      hull.points.push_back({half.x * unit.x, half.y * unit.y, half.z * unit.z});
    }
    return hull;
  }

 private:
  std::uint64_t state_;
};

// The least number whose square or cube holds `count`.
std::size_t side_for(std::size_t count, int dimensions) {
  std::size_t side = 1;
  while (side * side * (dimensions == 3 ? side : 1) < count) ++side;
  return side;
}

// Where body i stands in a centred square grid of unit spacing, layer upon layer from y = 0.
Vec3 grid_place(std::size_t i, std::size_t side) {
  const double middle = 0.5 * static_cast<double>(side - 1);
  const std::size_t row = i / side;
  const std::size_t layer = row / side;
  return {static_cast<double>(i % side) - middle, static_cast<double>(layer),
          static_cast<double>(row % side) - middle};
}

void add_fixed_box(World& world, const char* name, const Vec3& half, const Vec3& middle) {
  world.add(Box{half}, {middle}, {.motion = Motion::fixed, .name = name});
}

void add_floor(World& world, double half_width) {
  add_fixed_box(world, "floor", {half_width, 0.5, half_width}, {0, -0.5, 0});
}

void add_pit(World& world, double half_width, double height) {
  const double middle = half_width + 0.25;
  const double outer = half_width + 0.5;
  add_floor(world, outer);
  // The walls stand a little apart, so that rounding cannot make them overlap.
  const double up = 0.5 * height;
  for (const double side : {-1.0, 1.0}) {
    add_fixed_box(world, "wall", {0.25, up, outer}, {side * middle, up + 1e-6, 0});
    add_fixed_box(world, "wall", {half_width - 1e-6, up, 0.25}, {0, up + 1e-6, side * middle});
  }
}

void make_drop(World& world, std::size_t count, Dice& dice) {
  const std::size_t side = side_for(count, 2);
  add_floor(world, static_cast<double>(side) + 2);
  const std::array<Shape, 9> shapes = {Sphere{0.5},
                                       Box{{0.4, 0.3, 0.35}},
                                       Capsule{0.25, 0.7},
                                       Cylinder{0.35, 0.8},
                                       Cone{0.4, 0.8},
                                       dice.hull({0.6, 0.45, 0.5}),
                                       CircleSlab{0.5, 0.15},
                                       CapsuleSlab{0.25, 0.6, 0.15},
                                       Prism{{{-0.45, -0.3}, {0.45, -0.3}, {0, 0.5}}, 0.25}};
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 place = 2 * grid_place(i, side) + Vec3{0, 3 + dice.number(), 0};
    const Material material = {.restitution = 0.8 - 0.1 * static_cast<double>(i % shapes.size())};
    world.add(shapes[i % shapes.size()], {place, dice.rotation()}, {.material = material});
  }
}

void make_collision(World& world, std::size_t /*count*/, Dice& dice) {
  add_pit(world, 6, 1.5);
  const Shape ball = Sphere{0.5};
  const auto add = [&](const Shape& shape, const Vec3& place, double speed, double mass) {
    world.add(shape, {place},
              {.mass = mass, .velocity = {speed, 0, 0}, .drag = 0.25, .material = {0.95, 0}});
  };
  add(ball, {-5, 0.5025, -3}, 5 + dice.number(), 1);
  for (int i = 0; i < 4; ++i) add(ball, {-1 + 1.0025 * i, 0.5025, -3}, 0, 1);
  add(Box{{0.5, 0.5, 0.5}}, {-4, 0.5025, 0}, 3 + dice.number(), 4);
  add(ball, {4, 0.5025, 0}, -3, 1);
  add(Cylinder{0.5, 1}, {-4, 0.5025, 3}, 4, 2);
  add(Cylinder{0.5, 1}, {1, 0.5025, 3.5 + 0.2 * dice.number()}, 0, 2);
}

void make_stack(World& world, std::size_t count, Dice& dice) {
  add_floor(world, 4);
  const Shape crate = Box{{0.5, 0.25, 0.5}};
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 place = {0.1 * dice.number(), 0.2525 + 0.5025 * static_cast<double>(i),
                        0.1 * dice.number()};
    world.add(crate, {place, Rotation(1, 0, 0.2 * dice.number(), 0)});
  }
}

template <int percent_of_hulls>
void make_pit(World& world, std::size_t count, Dice& dice) {
  constexpr double spacing = 1.25;
  // More bodies make a wider pit, and not a higher fall.
  constexpr std::size_t most_layers = 10;
  const std::size_t side =
      std::max(side_for(count, 3), side_for((count + most_layers - 1) / most_layers, 2));
  const double width = spacing * static_cast<double>(side);
  add_pit(world, 0.5 * width + 0.5, spacing * static_cast<double>(std::min(side, most_layers)) + 1);
  const Body ball(Sphere{0.5});
  std::vector<Body> hulls;
  while (percent_of_hulls > 0 && hulls.size() < 16) hulls.emplace_back(dice.hull({0.5, 0.5, 0.5}));
  Vec3 shift;
  for (std::size_t i = 0; i < count; ++i) {
    // Spheres that cannot roll would stand in columns, unless each layer is set off from the last.
    if (i % (side * side) == 0) shift = {0.5 * dice.number(), 1, 0.5 * dice.number()};
    const Vec3 place = spacing * grid_place(i, side) + 0.1 * dice.point() + shift;
    const Properties properties = {.material = {.restitution = 0.2, .friction = 0.1}};
    if (50 * (dice.number() + 1) < percent_of_hulls) {
      world.add(hulls[i % hulls.size()], {place, dice.rotation()}, properties);
    } else {
      world.add(ball, {place}, properties);
    }
  }
}

// Beads on rods, let go level, and a weight on a rope from the last. They swing into a crate.
void make_chain(World& world, std::size_t count, Dice& dice) {
  constexpr double link = 0.4;
  const double height = link * static_cast<double>(count) + 0.9;
  add_floor(world, 2 * height + 2);
  const Shape bead = Sphere{0.15};
  Vec3 place = {0, height, 0};
  BodyId last = world.add(bead, {place}, {.motion = Motion::fixed, .name = "hook"});
  for (std::size_t i = 1; i <= count; ++i) {
    place = place + link * normalized({1, 0, 0.1 * dice.number()});
    const bool is_weight = i == count;
    const BodyId next = world.add(is_weight ? Shape(Sphere{0.2}) : bead, {place},
                                  {.mass = is_weight ? 5.0 : 1.0, .drag = 0.1});
    world.add_constraint({last, next, is_weight ? 0 : link, is_weight ? 1.5 * link : link});
    last = next;
  }
  world.add(Box{{0.5, 0.6, 0.8}}, {{-1, 0.6025, 0}}, {.mass = 3, .name = "crate"});
}

enum class Kind : std::uint8_t { capsule, cuboid, triangle, hull };

// Each holds its own origin.
Shape shape_of_kind(Kind kind, Dice& dice) {
  if (kind == Kind::capsule) return Capsule{0.4, 1.6};
  if (kind == Kind::cuboid) return Box{{0.9, 0.5, 0.7}};
  if (kind == Kind::triangle) return Triangle{{{{-1, -0.6, 0}, {1, -0.6, 0}, {0, 1.2, 0}}}};
  Hull hull = std::get<Hull>(dice.hull({1.1, 0.7, 0.9}).description());
  for (const Vec3& axis : Matrix3{{{0.4, 0, 0}, {0, 0.4, 0}, {0, 0, 0.4}}}) {
    hull.points.insert(hull.points.end(), {axis, -axis});
  }
  return hull;
}

template <Kind first, Kind second>
void make_overlap(World& world, std::size_t /*count*/, Dice& dice) {
  world.set_settings({.gravity = {}});
  for (const Kind kind : {first, second}) {
    const Shape shape = shape_of_kind(kind, dice);
    // The world's origin stays in each shape, so they overlap however they are turned.
    Vec3 held = 0.13 * dice.point();
    if (kind == Kind::triangle) held.z = 0;
    const Rotation rotation = dice.rotation();
    world.add(shape, {-(rotation.matrix() * held), rotation});
  }
}

void make_fitted_boxes(World& world, std::size_t count, Dice& dice) {
  world.set_settings({.gravity = {}});
  for (std::size_t i = 0; i < count; ++i) {
    const Shape hull = dice.hull(Vec3{0.9, 0.5, 0.3} + 0.15 * dice.point());
    const Pose pose = {4 * grid_place(i, side_for(count, 2)), dice.rotation()};
    const OrientedBox fitted = fit_box(hull);
    world.add(hull, pose, {.name = "hull"});
    world.add(fitted.box, compose(pose, fitted.pose),
              {.motion = Motion::fixed, .sensor = true, .name = "box"});
  }
}

struct Recipe {
  Scenario scenario;
  void (*make)(World&, std::size_t count, Dice&);
};

using enum ScenarioGroup;

constexpr std::array<Recipe, 13> recipes = {{
    {{"drop", simulation, "solids of each kind fall and bounce", 9}, make_drop},
    {{"collision", simulation, "head-on and glancing impacts, and a row that passes one on"},
     make_collision},
    {{"stack", simulation, "a tower of boxes", 20}, make_stack},
    {{"ball-pit", simulation, "spheres fall into a pit", 200}, make_pit<0>},
    {{"hull-pit", simulation, "hulls fall into a pit", 200}, make_pit<100>},
    {{"sphere-hull-pit", simulation, "spheres and hulls fall into a pit", 200}, make_pit<50>},
    {{"chain", simulation, "beads on rods and a weight on a rope swing into a crate", 12},
     make_chain},
    {{"capsule-capsule", penetration, "two capsules are parted"},
     make_overlap<Kind::capsule, Kind::capsule>},
    {{"cuboid-cuboid", penetration, "two boxes are parted"},
     make_overlap<Kind::cuboid, Kind::cuboid>},
    {{"capsule-cuboid", penetration, "a capsule and a box are parted"},
     make_overlap<Kind::capsule, Kind::cuboid>},
    {{"triangle-triangle", penetration, "two triangles are parted"},
     make_overlap<Kind::triangle, Kind::triangle>},
    {{"hull-hull", penetration, "two hulls are parted"}, make_overlap<Kind::hull, Kind::hull>},
    {{"obb", bounding_volumes, "hulls in their fitted boxes", 9}, make_fitted_boxes},
}};

}  // namespace

std::string_view group_name(ScenarioGroup group) {
  if (group == simulation) return "simulation";
  return group == penetration ? "penetration" : "bounding volumes";
}

std::vector<Scenario> scenarios() {
  std::vector<Scenario> all(recipes.size());
  std::ranges::transform(recipes, all.begin(), &Recipe::scenario);
  return all;
}

World make_scenario(std::string_view name, const ScenarioOptions& options) {
  const StrictFloats strict;
  if (options.bodies && (*options.bodies == 0 || *options.bodies > max_scenario_bodies)) {
    throw InvalidInput("bodies", std::to_string(*options.bodies) + " is not from 1 to " +
                                     std::to_string(max_scenario_bodies));
  }
  std::string names;
  for (const auto& [scenario, make] : recipes) {
    names.append(names.empty() ? "" : ", ").append(scenario.name);
    if (scenario.name != name) continue;
    World world;
    Dice dice(options.seed);
    make(world, options.bodies.value_or(scenario.bodies), dice);
    return world;
  }
  throw InvalidInput("scenario", "\"" + std::string(name) + "\" is none of " + names);
}

}  // namespace abut::sim
