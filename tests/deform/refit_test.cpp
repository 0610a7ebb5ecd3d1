#include <gtest/gtest.h>

#include "abut/body.hpp"
#include "abut/mesh_contact.hpp"
#include "abut/overlap.hpp"
#include "abut/probes.hpp"
#include "abut/sweep.hpp"
#include "mesh/mesh_data.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"
#include "support/targets.hpp"

namespace abut::test {
namespace {

using namespace detail;

template <class Move>
Mesh deformed(const Mesh& mesh, const Move& move) {
  std::vector<Vec3> vertices(mesh.vertices().begin(), mesh.vertices().end());
  for (Vec3& vertex : vertices) vertex = move(vertex);
  return mesh.with_vertices(vertices);
}

Mesh fresh_copy(const Mesh& mesh) {
  return {{mesh.vertices().begin(), mesh.vertices().end()},
          {mesh.facets().begin(), mesh.facets().end()}};
}

bool is_refitted(const Mesh& mesh) { return MeshData::of(mesh).inherited_plan != nullptr; }

Vec3 bent(const Vec3& p) { return p + 0.05 * Vec3{p.y * p.z, p.x * p.x, p.x * p.y}; }

void expect_boxes_hold_their_facets(const Mesh& mesh) {
  const BoxTree& tree = MeshData::of(mesh).tree;
  for (std::uint32_t box = 0; box < tree.nodes.size() * node_width; ++box) {
    const BoxNode& node = tree.nodes[box / node_width];
    const std::size_t slot = box % node_width;
    if (node.least_facet[slot] == BoxNode::empty) continue;
    const auto of = [&](const auto& field) {
      return Vec3{field[0][slot], field[1][slot], field[2][slot]};
    };
    const Matrix3 axes = {of(node.axis_u), of(node.axis_v),
                          cross(of(node.axis_u), of(node.axis_v))};
    const double pad = 0x1p-22 + box_rounding * dot(of(node.half), {1, 1, 1}) / 4;
    ASSERT_NEAR(norm(axes[0]) + norm(axes[1]) + norm(axes[2]), 3, 1e-6);
    ASSERT_TRUE(tree.all_facets(box, [&](std::uint32_t facet) {
      return std::ranges::all_of(mesh.triangle(facet).points, [&](const Vec3& corner) {
        const Vec3 local = axes * ((corner - tree.centre) / tree.unit - of(node.centre));
        return max_abs(max(abs(local) - of(node.half), {})) <= pad;
      });
    }));
  }
}

TEST(Refit, BoxesHoldTheirFacetsAtEverySizeOfMesh) {
  Random random(1);
  const std::vector<Triangle> triangles = triangles_of(sphere_mesh(1, 12));
  for (const std::size_t count : {1, 2, 8, 9, 17, 65, 73, 513, 576}) {
    const Mesh mesh(std::span<const Triangle>(triangles).last(count));
    on_every_target([&] {
      const Pose pose = random.pose(1e5);
      const Mesh moved = deformed(mesh, [&](const Vec3& p) { return pose.to_world(bent(p)); });
      EXPECT_TRUE(is_refitted(moved)) << count;
      expect_boxes_hold_their_facets(moved);
    });
    for (const Vec3& factors : {Vec3{}, Vec3{1, 0, 0}, Vec3{1, -1, 0}, Vec3{1e99, 1e99, 1e99}})
      expect_boxes_hold_their_facets(
          deformed(mesh, [&](const Vec3& p) { return stretched(factors, p); }));
  }
}

void expect_answers_of_a_fresh_mesh(const Mesh& mesh, Random& random) {
  const Mesh fresh = fresh_copy(mesh);
  const Mesh probe = sphere_mesh(0.3, 3);
  const Shape ball = Sphere{0.2};
  EXPECT_EQ(mesh.bounds(), fresh.bounds());
  EXPECT_EQ(Body(mesh).is_closed(), Body(fresh).is_closed());
  for (int i = 0; i < 4; ++i) {
    const Pose pose = {mesh.vertices()[random.integer(0, 99)] + random.point(0.3),
                       random.rotation()};
    const Vec3 point = pose.position.vec();
    const Ray ray = {point, random.direction()};
    const Motion fall = {{{0, 3, 3}, random.rotation()}, pose};
    EXPECT_EQ(distance(mesh, {}, probe, pose), distance(fresh, {}, probe, pose));
    EXPECT_EQ(proximity(mesh, {}, ball, pose), proximity(fresh, {}, ball, pose));
    EXPECT_EQ(contacts(mesh, {}, ball, pose), contacts(fresh, {}, ball, pose));
    EXPECT_EQ(overlap(mesh, {}, probe, pose), overlap(fresh, {}, probe, pose));
    EXPECT_EQ(closest_surface_point(mesh, {}, point), closest_surface_point(fresh, {}, point));
    EXPECT_EQ(cast_ray(mesh, {}, ray), cast_ray(fresh, {}, ray));
    EXPECT_EQ(first_contact(Body(mesh), {}, Body(probe), fall),
              first_contact(Body(fresh), {}, Body(probe), fall));
  }
}

TEST(Refit, AnswersHaveTheBitsOfAFreshMesh) {
  Random random(2);
  const std::vector<Triangle> torus = triangles_of(torus_mesh(1, 0.3, 10));
  for (Mesh mesh : {Mesh(torus), Mesh(std::span(torus).subspan(7))}) {
    for (int step = 0; step < 2; ++step) {
      mesh = deformed(mesh, bent);
      EXPECT_TRUE(is_refitted(mesh));
      expect_answers_of_a_fresh_mesh(mesh, random);
    }
    expect_answers_of_a_fresh_mesh(deformed(mesh, [](const Vec3& p) { return -p; }), random);
  }
}

TEST(Refit, TheInsideFollowsVerticesThatPartAndJoin) {
  std::vector<Vec3> corners;
  std::vector<Facet> facets;
  for (const Triangle& triangle : triangles_of(cube_mesh())) {
    const auto first = static_cast<std::uint32_t>(corners.size());
    corners.insert(corners.end(), triangle.points.begin(), triangle.points.end());
    facets.push_back({first, first + 1, first + 2});
  }
  const Mesh soup(corners, facets);
  EXPECT_TRUE(Body(soup.with_vertices(corners)).is_closed());
  std::vector<Vec3> torn = corners;
  torn[0].x = -0.25;
  EXPECT_FALSE(Body(soup.with_vertices(torn)).is_closed());
  EXPECT_TRUE(Body(soup.with_vertices(torn).with_vertices(corners)).is_closed());
}

TEST(Refit, BuildsAgainOnlyWhenTheTreeHasDecayed) {
  Random random(3);
  Mesh mesh = torus_mesh(1, 0.3, 12);
  for (int step = 0; step < 20; ++step) {
    const Pose pose = random.pose();
    mesh = deformed(mesh, [&](const Vec3& p) { return 1.3 * pose.to_world(p); });
    ASSERT_TRUE(is_refitted(mesh));
  }
  std::vector<Triangle> grains(500);
  const auto scatter = [&] {
    for (Triangle& grain : grains) {
      const Vec3 at = random.point();
      grain = {{at, at + random.point(0.01), at + random.point(0.01)}};
    }
    return Mesh(grains);
  };
  const Mesh before = scatter();
  const Mesh after = scatter();
  EXPECT_FALSE(
      is_refitted(before.with_vertices({after.vertices().begin(), after.vertices().end()})));
}

TEST(Refit, KeepsWhatWasDeclaredAndRefusesWhatAMeshWould) {
  const Mesh mesh({{}, {1, 0, 0}, {0, 1, 0}, {}}, {{0, 1, 2}, {2, 1, 0}},
                  {.inside = Inside::sheet, .part_starts = {1}});
  const Mesh same = mesh.with_vertices({{-0.0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {NAN, 0, 0}});
  EXPECT_EQ(same.inside(), Inside::sheet);
  EXPECT_EQ(same.part_starts().size(), 1U);
  EXPECT_EQ(same.vertices()[3], Vec3{});
  EXPECT_FALSE(std::signbit(same.vertices()[0].x));
  EXPECT_EQ(mesh.area(), 1);
  EXPECT_EQ(refused_field([&] { return mesh.with_vertices({{}, {}, {}}); }), "vertices");
  EXPECT_EQ(refused_field([&] {
              return mesh.with_vertices({{}, {NAN, 0, 0}, {}, {}});
            }),
            "vertices[1]");
}

}  // namespace
}  // namespace abut::test
