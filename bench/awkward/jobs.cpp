#include <string>
#include <vector>

#include "abut/bodies.hpp"
#include "abut/fixed_contact.hpp"
#include "abut/manifold.hpp"
#include "abut/mesh_contact.hpp"
#include "abut/probes.hpp"
#include "abut/scene.hpp"
#include "abut/sweep.hpp"
#include "abut/world.hpp"
#include "awkward/table.hpp"
#include "support/awkward.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using namespace detail;
using namespace test;

constexpr Threads one_thread = {1};

template <class Work>
Job job_of(Work work) {
  return [work] { static_cast<void>(work()); };
}

Job shaft_against(const Mesh& other, int sides) {
  return job_of(
      [other, shaft = rod_mesh(7, 0, 60, sides)] { return separation(shaft, {}, other, {}); });
}

Job shaft_against_its_cap(int sides) { return shaft_against(rod_mesh(7, 60, 70, sides), sides); }
Job shaft_in_its_bore(int sides) { return shaft_against(bush_mesh(7, 12, 10, 50, sides), sides); }

Job shaft_spinning_in_its_bore(int sides) {
  const Motion spin = {{}, {.rotation = Rotation::from_axis_angle({0, 0, 1}, 1)}};
  return job_of([spin, shaft = Body(rod_mesh(7, 0, 60, sides)),
                 bore = Body(bush_mesh(7.1, 12, 10, 50, sides))] {
    return first_contact(shaft, spin, bore, {});
  });
}

Job grazing_shaft(int sides) {
  return job_of([shaft = rod_mesh(7, 0, 60, sides), bore = bush_mesh(6.99, 12, 10, 50, sides)] {
    return only_grazes(shaft, {}, bore, {}, 0.05);
  });
}

Job crate_on_terrain(int facets) {
  const int steps = grid_steps(facets, 2);
  const Mesh ground = grid_mesh(steps, steps, [](double u, double v) {
    const double x = 2 * v - 1;
    const double z = 2 * u - 1;
    return Vec3{x, 0.01 * std::sin(7 * x + 3 * z * z) * std::cos(5 * z), z};
  });
  return job_of([ground = Body(ground), crate = Body(Shape(Box{{0.9, 0.9, 0.9}}))] {
    return contacts(crate, {{0, 0.9, 0}}, ground, {});
  });
}

Job boxes_in_two_far_heaps(int count) {
  Random random(1);
  std::vector<Bounds> boxes;
  for (int i = 0; i < count; ++i) {
    const Vec3 low = random.point(std::cbrt(count)) + 1e8 * (i % 2) * Vec3{1, 1, 1};
    boxes.push_back({low, low + Vec3{1, 1, 1}});
  }
  return job_of([boxes] { return overlapping_pairs(boxes); });
}

Shape cone_hull(int sides) {
  Hull cone = {{{0, 0, 1}}};
  for (int i = 0; i < sides; ++i)
    cone.points.push_back({on_circle(1.0 * i / sides).x, on_circle(1.0 * i / sides).y, 0});
  return cone;
}

Job cones_base_to_base(int sides) {
  return job_of([cone = cone_hull(sides), pose = Pose{{0.1, 0, 0.001}, {0, 1, 0, 0}}] {
    return manifold(cone, {}, cone, pose, proximity(cone, {}, cone, pose));
  });
}

Job cones_apex_to_apex(int sides) {
  return job_of([cone = cone_hull(sides)] {
    return proximity(cone, {}, cone, {{0, 0, 2}, {0, 1, 0, 0}});
  });
}

// A mesh finds its shells once, so the job has to build it too.
Job nested_shells(int count) {
  std::vector<Triangle> onion;
  for (int i = 0; i < count; ++i) {
    const Mesh shell = cube_mesh(i - count, count - i);
    for (const Triangle& facet : triangles_of(i % 2 == 0 ? shell : inside_out(shell)))
      onion.push_back(facet);
  }
  return job_of([onion] { return find_bodies(Mesh(onion, {.threads = one_thread}), one_thread); });
}

Job taking_a_chain_apart(int links) {
  sim::World world;
  const Body link(Shape(Sphere{0.1}));
  for (int i = 0; i < links; ++i) {
    const BodyId id = world.add(link, {{1.0 * i, 0, 0}});
    if (i > 0) world.add_constraint({.a = id - 1, .b = id, .max_length = 1});
  }
  return [world] {
    sim::World copy = world;
    for (const BodyId id : world.ids()) copy.remove(id);
  };
}

Job adding_hulls(int count) {
  Random random(1);
  std::vector<Body> hulls;
  for (int i = 0; i < count; ++i) {
    Hull hull = {std::vector<Vec3>(12)};
    for (Vec3& point : hull.points) point = random.direction();
    hulls.emplace_back(Shape(hull));
  }
  return [hulls] {
    Scene scene;
    for (std::size_t i = 0; i < hulls.size(); ++i) scene.add(std::to_string(i), hulls[i]);
  };
}

Vec3 lattice_point(int index, int count, double pitch) {
  const auto side = static_cast<int>(std::ceil(std::cbrt(count)));
  const std::array cell = {index % side, index / side % side, index / side / side};
  return pitch * Vec3{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]};
}

// Cubes on a lattice, each near its neighbours and crossing some. Every tenth is hollow.
Mesh crowd_mesh(int bodies, double pitch) {
  const std::array kinds = {cube_mesh(), joined({cube_mesh(), inside_out(cube_mesh(0.25, 0.75))})};
  Random random(1);
  std::vector<Triangle> triangles;
  for (int i = 0; i < bodies; ++i) {
    const Vec3 shift = lattice_point(i, bodies, pitch) + random.point(0.1);
    for (const auto& [corners] : triangles_of(kinds[i % 10 == 0 ? 1 : 0]))
      triangles.push_back({{corners[0] + shift, corners[1] + shift, corners[2] + shift}});
  }
  return Mesh(triangles);
}

Job finding_bodies(int count) {
  return job_of([crowd = crowd_mesh(count, 1.1)] {
    return find_bodies(crowd.moved({}, one_thread), one_thread);
  });
}

Job all_clashes(int count) {
  return job_of([crowd = crowd_mesh(count, 1.1)] {
    Scene scene;
    for (std::size_t i = 0; const Mesh& part : split_bodies(crowd, one_thread))
      scene.add(std::to_string(i++), Body(part));
    return scene.pairs_within(0.05, one_thread);
  });
}

Job hull_of_a_sphere(int points) {
  Random random(1);
  Hull hull = {std::vector<Vec3>(points)};
  for (Vec3& point : hull.points) point = random.direction();
  return job_of([hull] { return Shape(hull); });
}

// The tilted crate dips one corner into the floor.
Job crate_on_floor(bool is_level) {
  const Pose pose = {{0.25, 1.5, 0.125}, is_level ? Rotation{} : Rotation{1, 0.01, 0.02, 0.03}};
  return job_of([pose, crate = Shape(Box{{0.5, 0.5, 0.5}}), floor = Shape(Box{{8, 1, 8}})] {
    return proximity(crate, pose, floor, {});
  });
}

Job fixed_crate_on_floor(bool is_level) {
  const auto point = [](double x, double y, double z) {
    return fixed::Vec3{Fixed64::from_double(x), Fixed64::from_double(y), Fixed64::from_double(z)};
  };
  const auto [x, y, z] = is_level ? fixed::Vec3{} : point(0.01, 0.02, 0.03);
  const fixed::Pose pose = {point(0.25, 1.5, 0.125), fixed::Quaternion{Fixed64::one(), x, y, z}};
  return job_of([pose, crate = fixed::Shape(fixed::Box{point(0.5, 0.5, 0.5)}),
                 floor = fixed::Shape(fixed::Box{point(8, 1, 8)})] {
    return fixed::contact(crate, pose, floor, {});
  });
}

constexpr int scene_size = 2000;

Scene scattered_balls() {
  Random random(1);
  const Body ball(Shape(Sphere{0.5}));
  Scene scene;
  for (int i = 0; i < scene_size; ++i) {
    scene.add(std::to_string(i), ball, {lattice_point(i, scene_size, 2) + random.point(0.3)},
              i + 2 < scene_size ? "crowd" : "");
  }
  return scene;
}

Job nearest_pair_of(const Scene& scene) {
  return job_of([scene] { return scene.nearest_pair(one_thread); });
}

Job nearest_with_floor(bool has_floor) {
  Scene scene = scattered_balls();
  if (has_floor) scene.add("floor", Body(Shape(HalfSpace{{0.01, 1, 0}})), {{0, -3, 0}});
  return nearest_pair_of(scene);
}

// All that may be compared are far from the crowd, and from each other.
Job nearest_with_exclusion(bool excludes) {
  Scene scene = scattered_balls();
  scene.move(scene_size - 2, {{-40, 0, 0}});
  scene.move(scene_size - 1, {{0, -50, 0}});
  if (excludes) scene.exclude_groups("crowd", "crowd");
  return nearest_pair_of(scene);
}

constexpr int shell_count = 10'000;

Job probe_among_shells(bool are_solids) {
  const Pose pose = {{21.3, 21.3, 21.3}, {7, 3, 2, 1}};
  return job_of([=, crowd = crowd_mesh(shell_count, 2), probe = sphere_mesh(0.15, 8)] {
    return are_solids ? collides(crowd, {}, probe, pose) : intersects(crowd, {}, probe, pose);
  });
}

Job locate_on_flat_hull(int points) {
  Hull disc;
  for (int i = 0; i < points; ++i)
    disc.points.push_back({on_circle(1.0 * i / points).x, on_circle(1.0 * i / points).y, 0});
  return job_of([disc = Shape(disc)] { return locate(disc, {}, {0.1, 0.2, 0}); });
}

}  // namespace

void add_growing_jobs(Table& table) {
  table.add_growth("`separation`: a shaft against its cap", 4000, shaft_against_its_cap);
  table.add_growth("`separation`: a shaft that fills its bore", 4000, shaft_in_its_bore);
  table.add_growth("`first_contact`: a shaft that spins in its bore", 320,
                   shaft_spinning_in_its_bore);
  table.add_growth("`only_grazes`: a shaft in a tight bore", 1000, grazing_shaft);
  table.add_growth("`contacts`: a crate on a terrain", 10'000, crate_on_terrain);
  table.add_growth("`overlapping_pairs`: two far heaps of boxes", 200'000, boxes_in_two_far_heaps);
  table.add_growth("`manifold`: cone hulls base to base", 5000, cones_base_to_base);
  table.add_growth("`proximity`: cone hulls apex to apex", 1000, cones_apex_to_apex);
  table.add_growth("`locate`: on a flat hull", 100'000, locate_on_flat_hull);
  table.add_growth("`find_bodies`: nested shells", 2000, nested_shells);
  table.add_growth("`find_bodies`: a crowd in one mesh", 10'000, finding_bodies);
  table.add_growth("all clashes of a crowd in one mesh", 10'000, all_clashes);
  table.add_growth("`Scene::add` of hulls", 10'000, adding_hulls);
  table.add_growth("copying a world, and removing a chain's links", 20'000, taking_a_chain_apart);
  table.add_growth("a hull of points on a sphere", 100'000, hull_of_a_sphere);
}

void add_hard_jobs(Table& table) {
  table.add_row("a crate that exactly touches a floor, or is tilted", 1, 3, crate_on_floor);
  table.add_row("that crate in Q32.32", 1, 3, fixed_crate_on_floor);
  table.add_row("`nearest_pair` with a half-space, or without", scene_size, 2, nearest_with_floor);
  table.add_row("`nearest_pair` with nearly all excluded, or none", scene_size, 2,
                nearest_with_exclusion);
  table.add_row("`collides` among many shells, or `intersects`", shell_count, 4,
                probe_among_shells);
}

}  // namespace abut::bench
