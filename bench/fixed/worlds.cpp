#include "worlds.hpp"

#include <malloc.h>

#include <cstdio>

#include "abut/fixed_scene.hpp"
#include "abut/mesh_contact.hpp"
#include "abut/probes.hpp"
#include "abut/proximity.hpp"
#include "abut/sweep.hpp"
#include "common/timing.hpp"
#include "convex/fixed_pairs.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using detail::operator+;
using detail::operator-;
using detail::operator*;

constexpr std::size_t query_count = 1000;
constexpr Pose at_origin;

// On the lattice of Q32.32, so that both number types get the same input.
fixed::Vec3 raw_point(const Vec3& point) { return test::to_fixed(Pose{point}).position; }
Vec3 on_lattice(const Vec3& point) {
  const auto [x, y, z] = raw_point(point);
  return {x.to_double(), y.to_double(), z.to_double()};
}

/// 100 by 100 squares of side 1.
Mesh bumpy_ground(double roughness) {
  constexpr std::uint32_t side = 100;
  test::Random random(1);
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;
  for (std::uint32_t corner = 0; corner < (side + 1) * (side + 1); ++corner) {
    const std::uint32_t row = corner / (side + 1);
    const std::uint32_t column = corner % (side + 1);
    vertices.push_back(
        on_lattice({row - 50.0, random.uniform(-roughness, roughness), column - 50.0}));
    if (row == side || column == side) continue;
    facets.push_back({corner, corner + 1, corner + side + 2});
    facets.push_back({corner, corner + side + 2, corner + side + 1});
  }
  return {vertices, facets};
}

template <class Query>
double microseconds_each(std::size_t count, const Query& query) {
  return 1e6 / static_cast<double>(count) * least_seconds(3, 0.02, [&] {
           for (std::size_t i = 0; i < count; ++i) query(i);
         });
}

/// Prints a row for two queries that each give a number, and returns how often they disagree.
template <class InFixed, class InDoubles>
int compare_queries(const char* name, std::size_t count, const InFixed& in_fixed,
                    const InDoubles& in_doubles) {
  std::vector<Fixed64> raws(count);
  std::vector<double> doubles(count);
  const double time = microseconds_each(count, [&](std::size_t i) { raws[i] = in_fixed(i); });
  const double peer = microseconds_each(count, [&](std::size_t i) { doubles[i] = in_doubles(i); });
  std::printf("| %s | %.2f | %.2f | %.1f |\n", name, time, peer, time / peer);
  int disputed = 0;
  for (std::size_t i = 0; i < count; ++i)
    disputed += std::abs(raws[i].to_double() - doubles[i]) > 1e-5;
  return disputed;
}

template <class MakeRay>
int compare_rays(const char* name, BodyRef body, fixed::BodyRef raw_body, const Pose& pose,
                 const MakeRay& make) {
  const fixed::Pose raw_pose = test::to_fixed(pose);
  std::vector<Ray> rays(query_count);
  std::vector<fixed::Ray> raw_rays(query_count);
  for (std::size_t i = 0; i < query_count; ++i) {
    const Ray local = make();
    rays[i] = {on_lattice(pose.to_world(local.origin)),
               on_lattice(pose.rotation.matrix() * local.direction)};
    raw_rays[i] = {raw_point(rays[i].origin), raw_point(rays[i].direction)};
  }
  return compare_queries(
      name, query_count,
      [&](std::size_t i) {
        return fixed::cast_ray(raw_body, raw_pose, raw_rays[i]).value_or(fixed::RayHit{}).t;
      },
      [&](std::size_t i) { return cast_ray(body, pose, rays[i]).value_or(RayHit{}).t; });
}

int compare_all_rays(const Mesh& ground, const fixed::Mesh& level) {
  test::Random random(2);
  const Pose turned = {{3, 2, 1}, {1, 0.25, 0.5, 0.125}};
  const auto shot = [&] {
    const Vec3 from = random.point(40);
    const Vec3 way = random.direction();
    return Ray{{from.x, 2, from.z}, {way.x, -0.3 * std::abs(way.y), way.z}};
  };
  int disputed = compare_rays("ray, level", ground, level, {}, shot);
  disputed += compare_rays("ray, turned level", ground, level, turned, shot);
  disputed += compare_rays("ray, level, at vertices", ground, level, {}, [&] {
    return Ray{{1.0 * random.integer(-40, 40), 2, 1.0 * random.integer(-40, 40)}, {0, -1, 0}};
  });
  const std::vector<std::pair<const char*, Shape>> shapes = {{"ray, sphere", Sphere{0.5}},
                                                             {"ray, box", Box{{0.5, 0.25, 0.75}}},
                                                             {"ray, capsule", Capsule{0.25, 1}},
                                                             {"ray, cylinder", Cylinder{0.5, 1}},
                                                             {"ray, cone", Cone{0.5, 1}}};
  for (const auto& [name, shape] : shapes) {
    disputed += compare_rays(name, shape, test::to_fixed(shape), turned, [&] {
      const Vec3 way = random.direction();
      return Ray{random.point(0.25) - 10 * way, way};
    });
  }
  return disputed;
}

// A capsule is dropped on the ground, and then sunk a little.
int compare_capsules(const Mesh& ground, const fixed::Mesh& level) {
  constexpr std::size_t count = 100;
  const Body capsule = Capsule{0.375, 1};
  const Body floor = ground;
  const fixed::Shape raw_capsule = test::to_fixed(*capsule.shape());
  const Vec3 fall = {0.5, -2, 0.25};
  test::Random random(3);
  std::vector<Pose> above(count);
  std::vector<Pose> sunk(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 at = random.point(40);
    above[i] = {on_lattice({at.x, 1.5, at.z})};
    const auto hit =
        fixed::cast_shape(raw_capsule, test::to_fixed(above[i]), raw_point(fall), level, {});
    sunk[i] = {on_lattice(above[i].position.vec() + (hit.value().t.to_double() + 0.005) * fall)};
  }
  int disputed = compare_queries(
      "capsule cast, level", count,
      [&](std::size_t i) {
        return fixed::cast_shape(raw_capsule, test::to_fixed(above[i]), raw_point(fall), level, {})
            .value()
            .t;
      },
      [&](std::size_t i) {
        return first_contact(capsule, {above[i], {above[i].position.vec() + fall}}, floor, {}).time;
      });
  for (const auto* poses : {&above, &sunk}) {
    disputed += compare_queries(
        poses == &above ? "capsule's gap, level" : "capsule's exit, level", count,
        [&](std::size_t i) {
          return fixed::proximity(raw_capsule, test::to_fixed((*poses)[i]), level, {}).distance;
        },
        [&](std::size_t i) { return proximity(capsule, (*poses)[i], floor, at_origin).distance; });
  }
  return disputed + compare_queries(
                        "capsule's contacts, level", count,
                        [&](std::size_t i) {
                          return fixed::contacts(raw_capsule, test::to_fixed(sunk[i]), level, {})
                              .at(0)
                              .distance;
                        },
                        [&](std::size_t i) {
                          return contacts(capsule, sunk[i], floor, at_origin).at(0).distance;
                        });
}

void time_scene(std::size_t count) {
  const fixed::Shape capsule = test::to_fixed(Capsule{0.375, 1});
  const double reach = 2 * std::sqrt(static_cast<double>(count));
  test::Random random(4);
  std::vector<fixed::Pose> poses(count);
  fixed::Scene scene;
  for (fixed::Pose& pose : poses) {
    pose.position = raw_point({random.uniform(-reach, reach), 0, random.uniform(-reach, reach)});
    scene.add(capsule, pose);
  }
  const fixed::Vec3 step = raw_point({0.08, 0, 0.03});
  const fixed::Vec3 aim = raw_point({0.8, 0.01, 0.6});
  fixed::Scene saved;
  const double move = microseconds_each(count, [&](std::size_t i) {
    poses[i].position = poses[i].position + step;
    scene.move(i, poses[i]);
  });
  const double copy = microseconds_each(1, [&](std::size_t) { saved = scene; });
  const double ray = microseconds_each(200, [&](std::size_t i) {
    static_cast<void>(fixed::cast_ray(scene, {poses[i].position, aim}, {}, {.skip = i}));
  });
  const double overlaps = microseconds_each(200, [&](std::size_t i) {
    static_cast<void>(scene.overlaps(capsule, poses[i], {.skip = i}));
  });
  const double pairs =
      microseconds_each(1, [&](std::size_t) { static_cast<void>(scene.pairs({1})); });
  std::printf("| %zu | %.2f | %.2f | %.1f | %.1f | %.0f |\n", count, move, copy, ray, overlaps,
              pairs);
}

std::size_t heap_bytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

int report_worlds() {
  const Mesh ground = bumpy_ground(0.2);
  const std::size_t before = heap_bytes_in_use();
  const fixed::Mesh level(ground);
  static_cast<void>(fixed::contacts(fixed::Sphere{Fixed64::one()}, {}, level, {}));
  std::printf("\nA level of %zu facets takes %zu bytes a facet of the heap, after a query.\n",
              level.facets().size(), (heap_bytes_in_use() - before) / level.facets().size());

  std::printf("\n| query | Q32.32, us | doubles, us | ratio |\n| --- | ---: | ---: | ---: |\n");
  int disputed = compare_all_rays(ground, level);
  disputed += compare_capsules(ground, level);

  std::printf("\n| capsules in a scene | move, us | copy | ray | overlaps | all pairs |\n");
  std::printf("| ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const std::size_t count : {200, 2000, 20000}) time_scene(count);
  return disputed;
}

}  // namespace abut::bench
