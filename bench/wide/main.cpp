// The C++ and C columns of tables.py. Prints each query's name and its seconds a call in both.
// usage: bench_wide POSES A B, where a body is box, cylinder, mesh:FILE or hull:FILE

#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

#include "abut/abut.h"
#include "abut/abut.hpp"
#include "abut/io.hpp"
#include "common/timing.hpp"

namespace abut::bench {
namespace {

// As in rows.py.
constexpr double limit = 0.05;
constexpr Threads one_thread = {1};
constexpr Pose rest;
constexpr abut_pose c_rest = {{0, 0, 0}, {1, 0, 0, 0}};

void check(abut_status status) {
  if (status != ABUT_OK) throw InvalidInput("C", abut_last_error());
}

// One body in both languages. Its handles last as long as the program.
struct Twin {
  explicit Twin(const std::string& word) : body(read(word)) {
    check(c_shape ? abut_body_from_shape(c_shape, &c_body) : abut_body_from_mesh(c_mesh, &c_body));
  }

  abut_mesh* c_mesh = nullptr;
  abut_shape* c_shape = nullptr;
  abut_body* c_body = nullptr;
  Body body;

 private:
  Body read(const std::string& word) {
    if (word == "box") {
      check(abut_shape_box(std::array{0.3, 0.2, 0.25}.data(), &c_shape));
      return Body(Box{{0.3, 0.2, 0.25}});
    }
    if (word == "cylinder") {
      check(abut_shape_cylinder(0.2, 0.6, std::array{0.0, 1.0, 0.0}.data(), &c_shape));
      return Body(Cylinder{0.2, 0.6});
    }
    const std::string path = word.substr(word.find(':') + 1);
    check(abut_mesh_read(path.c_str(), std::array{1.0, 1.0, 1.0}.data(), 1, &c_mesh));
    if (word.starts_with("mesh")) return Body(read_mesh(path));
    check(abut_shape_hull_of_mesh(c_mesh, &c_shape));
    return Body(convex_hull(read_mesh(path)));
  }
};

// A pose of B, and what the queries take from it.
struct Sample {
  explicit Sample(const Pose& at) : pose(at), point(at.position.vec()) {
    const auto [w, x, y, z] = at.rotation.quaternion();
    c_pose = {{point.x, point.y, point.z}, {w, x, y, z}};
    c_afar = {{4 * point.x, 4 * point.y, 4 * point.z}, {1, 0, 0, 0}};
    afar = {{4 * point.x, 4 * point.y, 4 * point.z}};
    ray = {afar.position.vec(), {-point.x, -point.y, -point.z}};
    c_ray = {4 * point.x, 4 * point.y, 4 * point.z, -point.x, -point.y, -point.z};
  }

  Pose pose;
  Pose afar;
  Vec3 point;
  Ray ray;
  abut_pose c_pose;
  abut_pose c_afar;
  std::array<double, 6> c_ray;
};

class Rows {
 public:
  explicit Rows(const std::vector<Pose>& poses) : samples_(poses.begin(), poses.end()) {}

  // `in_c` gives a status, and writes to its second argument. It is null if C lacks the query.
  template <class CAnswer = abut_bool, class InCpp, class InC = std::nullptr_t>
  void add(const char* name, const InCpp& in_cpp, const InC& in_c = nullptr) const {
    std::printf("%s\t%g", name, seconds_a_call(in_cpp));
    if constexpr (!std::is_null_pointer_v<InC>) {
      CAnswer answer;
      std::printf("\t%g", seconds_a_call([&](const Sample& s) { check(in_c(s, &answer)); }));
    }
    std::printf("\n");
  }

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }

 private:
  template <class Query>
  [[nodiscard]] double seconds_a_call(const Query& query) const {
    const auto all = [&] {
      for (const Sample& sample : samples_) static_cast<void>(query(sample));
    };
    return least_seconds(2, 0.01, all) / static_cast<double>(samples_.size());
  }

  std::vector<Sample> samples_;
};

using At = const Sample&;

void add_pair_rows(const Rows& rows, const Twin& first, const Twin& second) {
  // The same call in both languages, with any further arguments.
  const auto add = [&]<class CAnswer>(const char* name, auto in_cpp, auto in_c, CAnswer,
                                      auto... extra) {
    rows.add<CAnswer>(
        name, [&](At s) { return in_cpp(first.body, rest, second.body, s.pose, extra...); },
        [&](At s, CAnswer* out) {
          return in_c(first.c_body, &c_rest, second.c_body, &s.c_pose, extra..., out);
        });
  };
  add("separation", separation, abut_body_separation, abut_separation{});
  add(
      "collides", [](auto&&... x) { return collides(x...); }, abut_body_collides, abut_bool{});
  add("only_grazes", only_grazes, abut_body_only_grazes, abut_bool{}, limit);
  add(
      "proximity", [](auto&&... x) { return proximity(x...); }, abut_body_proximity,
      abut_body_answer{});
  add(
      "closer_than", [](auto&&... x) { return closer_than(x...); }, abut_body_closer_than,
      abut_bool{}, limit);
  rows.add<abut_overlap>(
      "overlap", [&](At s) { return overlap(first.body, rest, second.body, s.pose); },
      [&](At s, auto* out) {
        return abut_body_overlap(first.c_body, &c_rest, second.c_body, &s.c_pose,
                                 OverlapOptions().precision, out);
      });
  add(
      "distance_gradient", [](auto&&... x) { return distance_gradient(x...); },
      abut_body_distance_gradient, abut_gradient{});

  const Body& a = first.body;
  const Body& b = second.body;
  rows.add("separation_within", [&](At s) { return separation_within(a, rest, b, s.pose, limit); });
  rows.add<abut_first_contact>(
      "first_contact",
      [&](At s) {
        return first_contact(a, {}, b, {s.afar, s.pose});
      },
      [&](At s, auto* out) {
        return abut_body_first_contact(first.c_body, &c_rest, &c_rest, second.c_body, &s.c_afar,
                                       &s.c_pose, nullptr, out);
      });
  if (!b.shape()) return;
  rows.add<abut_slide>(
      "slide", [&](At s) { return slide(*b.shape(), s.pose, s.ray.direction, a); },
      [&](At s, auto* out) {
        return abut_body_slide(first.c_body, &c_rest, second.c_shape, &s.c_pose, &s.c_ray[3], 1,
                               nullptr, 1, out);
      });
  rows.add<std::size_t>(
      "contacts", [&](At s) { return contacts(a, rest, b, s.pose); },
      [&](At s, auto* count) {
        abut_contact* found = nullptr;
        const abut_status status =
            abut_body_contacts(first.c_body, &c_rest, second.c_body, &s.c_pose, 0, &found, count);
        abut_free(found);
        return status;
      });
}

void add_shape_rows(const Rows& rows, const Twin& first, const Twin& second) {
  const Shape& a = *first.body.shape();
  const Shape& b = *second.body.shape();
  rows.add(
      "intersects", [&](At s) { return intersects(a, rest, b, s.pose); },
      [&](At s, auto* out) {
        return abut_shape_intersects(first.c_shape, &c_rest, second.c_shape, &s.c_pose, out);
      });
  rows.add<abut_manifold>(
      "manifold", [&](At s) { return manifold(a, rest, b, s.pose, proximity(a, rest, b, s.pose)); },
      [&](At s, auto* out) {
        return abut_shape_manifold(first.c_shape, &c_rest, second.c_shape, &s.c_pose, 0, out);
      });
  rows.add("nearest_points", [&](At s) { return nearest_points(a, rest, b, s.pose); });
  rows.add("gjk_distance", [&](At s) { return gjk_distance(a, rest, b, s.pose); });
  rows.add("crossing", [&](At s) { return crossing(s.ray, a); });
  const FlatPatch floor(std::array{Triangle{{{{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}}}}});
  rows.add("patch_contact", [&](At s) { return patch_contact(a, s.pose, floor, rest); });
}

void add_mesh_rows(const Rows& rows, const Twin& first, const Twin& second) {
  const Body& a = first.body;
  const Body& b = second.body;
  const auto in_cpp = [&](At s) { return distance(a, rest, b, s.pose); };
  const auto below = [&](At s) { return distance_below(a, rest, b, s.pose, limit); };
  const auto meet = [&](At s) { return intersects(a, rest, b, s.pose); };
  if (b.shape()) {
    rows.add("distance", in_cpp);
    rows.add("distance_below", below);
    return rows.add("intersects", meet);
  }
  rows.add<abut_closest_facets>("distance", in_cpp, [&](At s, auto* out) {
    return abut_mesh_distance(first.c_mesh, &c_rest, second.c_mesh, &s.c_pose, out);
  });
  rows.add<abut_closest_facets>("distance_below", below, [&](At s, auto* out) {
    abut_bool found = 0;
    return abut_mesh_distance_below(first.c_mesh, &c_rest, second.c_mesh, &s.c_pose, limit, &found,
                                    out);
  });
  rows.add("intersects", meet, [&](At s, auto* out) {
    return abut_mesh_intersects(first.c_mesh, &c_rest, second.c_mesh, &s.c_pose, out);
  });
}

void add_probe_rows(const Rows& rows, const Twin& twin) {
  const Body& body = twin.body;
  rows.add<abut_location>(
      "locate", [&](At s) { return locate(body, rest, s.point); },
      [&](At s, auto* out) {
        return abut_body_locate(twin.c_body, &c_rest, s.c_pose.position, 1, 1, out);
      });
  rows.add<abut_surface_point>(
      "closest_surface_point", [&](At s) { return closest_surface_point(body, rest, s.point); },
      [&](At s, auto* out) {
        return abut_body_surface_points(twin.c_body, &c_rest, s.c_pose.position, 1, 1, out);
      });
  rows.add<abut_ray_hit>(
      "cast_ray", [&](At s) { return cast_ray(body, rest, s.ray); },
      [&](At s, auto* out) {
        return abut_body_cast_rays(twin.c_body, &c_rest, s.c_ray.data(), 1, 1e9, 1, out);
      });
  rows.add<std::array<double, 6>>(
      "bounds",
      [&](At s) { return body.mesh() ? bounds(*body.mesh(), s.pose) : body.bounds(s.pose); },
      [&](At s, auto* out) { return abut_body_bounds(twin.c_body, &s.c_pose, out->data()); });
}

// Each of these reads the whole body, so one pose will do.
void add_whole_body_rows(const Twin& twin) {
  const Rows rows({rest});
  rows.add<abut_mass_properties>(
      "mass_properties", [&](At) { return mass_properties(twin.body); },
      [&](At, auto* out) { return abut_body_mass_properties(twin.c_body, &c_rest, out); });
  constexpr double step = 1.0 / 32;
  const Grid grid = {{-0.5, -0.5, -0.5}, {step, step, step}, {33, 33, 33}};
  const abut_grid c_grid = {{-0.5, -0.5, -0.5}, {step, step, step}, {33, 33, 33}};
  std::vector<double> values(node_count(grid));
  std::vector<std::uint8_t> mask(values.size());
  rows.add(
      "signed_distance_grid",
      [&](At) { signed_distance_grid(twin.body, rest, grid, limit, values, one_thread); },
      [&](At, auto*) {
        return abut_body_signed_distance_grid(twin.c_body, &c_rest, &c_grid, limit, 1,
                                              values.data());
      });
  rows.add(
      "inside_grid", [&](At) { inside_grid(twin.body, rest, grid, mask, one_thread); },
      [&](At, auto*) {
        return abut_body_inside_grid(twin.c_body, &c_rest, &c_grid, 1, mask.data());
      });
}

// A at rest, and a ring of copies of B, the first of which moves.
void add_scene_rows(const Rows& rows, const Twin& first, const Twin& second) {
  Scene scene;
  abut_scene* c_scene = nullptr;
  std::size_t id = 0;
  check(abut_scene_create(&c_scene));
  scene.add("a", first.body);
  check(abut_scene_add(c_scene, "a", first.c_body, &c_rest, "", &id));
  for (std::size_t i = 0; i < 8; ++i) {
    const std::string name = std::to_string(i);
    scene.add(name, second.body, rows.samples()[i].afar);
    check(abut_scene_add(c_scene, name.c_str(), second.c_body, &rows.samples()[i].c_afar, "", &id));
  }
  const auto add = [&]<class CAnswer>(const char* name, auto in_cpp, auto in_c, CAnswer) {
    rows.add<CAnswer>(
        name,
        [&](At s) {
          scene.move(1, s.pose);
          return in_cpp();
        },
        [&](At s, CAnswer* out) {
          check(abut_scene_move(c_scene, 1, &s.c_pose));
          return in_c(out);
        });
  };
  abut_bool found = 0;
  add(
      "Scene.nearest_pair", [&] { return scene.nearest_pair(one_thread); },
      [&](auto* out) { return abut_scene_nearest_pair(c_scene, 1, &found, out); },
      abut_scene_pair{});
  add(
      "Scene.any_collision", [&] { return scene.any_collision(one_thread); },
      [&](auto* out) { return abut_scene_any_collision(c_scene, 1, out); }, abut_bool{});
  add(
      "Scene.pairs_within", [&] { return scene.pairs_within(limit, one_thread); },
      [&](auto* count) {
        abut_scene_pair* pairs = nullptr;
        const abut_status status = abut_scene_pairs_within(c_scene, limit, 1, &pairs, count);
        abut_free(pairs);
        return status;
      },
      std::size_t{});
  abut_scene_free(c_scene);
}

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) try {
  using namespace abut::bench;
  if (argc != 4) throw abut::InvalidInput("usage", "bench_wide POSES A B");
  const Rows rows(abut::read_poses(argv[1]));
  const Twin a(argv[2]);
  const Twin b(argv[3]);
  add_pair_rows(rows, a, b);
  a.body.shape() ? add_shape_rows(rows, a, b) : add_mesh_rows(rows, a, b);
  if (b.body.shape()) {
    add_probe_rows(rows, a);
    add_whole_body_rows(a);
  }
  add_scene_rows(rows, a, b);
} catch (const abut::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
