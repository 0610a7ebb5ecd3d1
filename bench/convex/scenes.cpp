#include "convex/scenes.hpp"

#include "abut/proximity.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using namespace detail;

/// Every point is a vertex, since all lie on an ellipsoid.
Shape random_hull(int count, std::uint64_t seed) {
  test::Random random(seed);
  Hull hull;
  for (int i = 0; i < count; ++i) {
    const Vec3 p = random.direction();
    hull.points.push_back({0.6 * p.x, 0.5 * p.y, 0.4 * p.z});
  }
  return hull;
}

}  // namespace

std::vector<ShapePair> standard_pairs() {
  const Shape sphere = Sphere{.radius = 0.5};
  const Shape box = Box{.half_extents = {0.5, 0.4, 0.3}};
  const Shape capsule = Capsule{.radius = 0.25, .length = 1};
  const Shape triangle = Triangle{{{{-0.6, 0, -0.35}, {0.6, 0, -0.3}, {0.05, 0, 0.7}}}};
  const Shape cylinder = Cylinder{.radius = 0.4, .height = 1};
  const Shape cone = Cone{.radius = 0.5, .height = 1};
  const Shape prism =
      Prism{.footprint =
                {{0.5, 0}, {0.25, 0.43}, {-0.25, 0.43}, {-0.5, 0}, {-0.25, -0.43}, {0.25, -0.43}},
            .half_thickness = 0.4};
  return {{"sphere/box", sphere, box},
          {"capsule/capsule", capsule, capsule},
          {"box/box", box, box},
          {"triangle/triangle", triangle, triangle},
          {"box/cylinder", box, cylinder},
          {"triangle/cylinder", triangle, cylinder},
          {"cylinder/capsule", cylinder, capsule},
          {"cylinder/cylinder", cylinder, cylinder},
          {"triangle/cone", triangle, cone},
          {"prism/cylinder", prism, cylinder},
          {"hulls of 32", random_hull(32, 1), random_hull(32, 2)},
          {"hulls of 256", random_hull(256, 3), random_hull(256, 4)}};
}

PoseLists poses_in(const ShapePair& pair, const Regime& regime, std::size_t count) {
  test::Random random(7);
  // No shape reaches beyond 0.75 from its position.
  const double reach = 1.5 + regime.high;
  PoseLists poses;
  while (poses.a.size() < count) {
    const Pose b = random.pose();
    const Pose a = {b.position.vec() + random.point(reach), random.rotation()};
    if (!closer_than(pair.a, a, pair.b, b, std::max(regime.high, 0.0))) continue;
    const double distance = proximity(pair.a, a, pair.b, b).distance;
    if (distance < regime.low || distance > regime.high) continue;
    poses.a.push_back(a);
    poses.b.push_back(b);
  }
  return poses;
}

std::vector<Resting> resting_pairs() {
  const Shape floor = Box{.half_extents = {2, 0.25, 2}};
  const Shape box = Box{.half_extents = {0.5, 0.375, 0.25}};
  const Shape cylinder = Cylinder{.radius = 0.375, .height = 1};
  const Shape capsule = Capsule{.radius = 0.25, .length = 1};
  const Quaternion lying = {1, 1, 0, 0};
  return {{{"box on box", box, floor}, {}, 0.625},
          {{"cylinder standing on box", cylinder, floor}, {}, 0.75},
          {{"cylinder lying on box", cylinder, floor}, lying, 0.625},
          {{"cylinder on cylinder", cylinder, cylinder}, {}, 1},
          {{"capsule standing on box", capsule, floor}, {}, 1},
          {{"capsule lying on box", capsule, floor}, lying, 0.5},
          {{"capsule lying on cylinder", capsule, cylinder}, lying, 0.75}};
}

PoseLists resting_poses(const Resting& resting, double sink, std::size_t count) {
  test::Random random(5);
  PoseLists poses;
  for (std::size_t i = 0; i < count; ++i) {
    // The product of a yaw (w, 0, y, 0) and the turn is exact, as the turn's parts are 0 or 1.
    const double w = random.uniform(-1, 1);
    const double y = random.uniform(-1, 1);
    const Quaternion& q = resting.turn;
    const Vec3 place = {random.uniform(-0.2, 0.2), resting.height - sink,
                        random.uniform(-0.2, 0.2)};
    poses.a.push_back({place, {w * q.w, w * q.x, y * q.w, -y * q.x}});
    poses.b.emplace_back();
  }
  return poses;
}

}  // namespace abut::bench
