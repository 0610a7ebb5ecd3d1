// Poses, meshes and convex shapes.

#include <algorithm>
#include <string>
#include <utility>

#include "abut/manifold.hpp"
#include "abut/mesh_distance.hpp"
#include "abut/proximity.hpp"
#include "c/values.hpp"

struct abut_warm_start {
  abut::MeshWarmStart value;
};

namespace abut::detail::c {
namespace {

Pose checked(const abut_pose& pose) {
  const double* q = pose.quat_wxyz;
  return {vec3(pose.position), {q[0], q[1], q[2], q[3]}};
}

Triangle triangle_at(const double* corners) {
  return {{vec3(corners), vec3(corners + 3), vec3(corners + 6)}};
}

abut_closest_facets plain_facets(const MeshDistance& found) {
  abut_closest_facets result{.distance = found.distance,
                             .facet_a = found.facet_a,
                             .facet_b = found.facet_b,
                             .intersecting = found.intersecting};
  store(found.point_a, result.point_a);
  store(found.point_b, result.point_b);
  return result;
}

}  // namespace

std::vector<Vec3> vec3_list(const double* xyz, std::size_t count, const char* name) {
  required(xyz, count, name);
  std::vector<Vec3> list(count);
  for (std::size_t i = 0; i < count; ++i) list[i] = vec3(xyz + 3 * i);
  return list;
}

std::vector<Pose> pose_list(const abut_pose* poses, std::size_t count, const char* name) {
  std::vector<Pose> list(count);
  for (std::size_t i = 0; poses != nullptr && i < count; ++i) {
    try {
      list[i] = checked(poses[i]);
    } catch (const InvalidInput& error) {
      refuse_part(name + ("[" + std::to_string(i)) + "]", error);
    }
  }
  return list;
}

abut_proximity plain_proximity(const Proximity& found) {
  static_assert(int{ABUT_TOUCHING} == static_cast<int>(Relation::touching) &&
                int{ABUT_OVERLAPPING} == static_cast<int>(Relation::overlapping));
  abut_proximity result{.distance = found.distance,
                        .relation = static_cast<abut_relation>(found.relation)};
  store(found.normal, result.normal);
  store(found.point_a, result.point_a);
  store(found.point_b, result.point_b);
  store(found.midpoint, result.midpoint);
  store(found.half_axis, result.half_axis);
  return result;
}

abut_pose plain_pose(const Pose& pose) {
  const Vec3& p = pose.position.vec();
  const Quaternion& q = pose.rotation.quaternion();
  return {{p.x, p.y, p.z}, {q.w, q.x, q.y, q.z}};
}

Pose pose_of(const abut_pose* pose, const char* name) {
  if (pose == nullptr) return {};
  try {
    return checked(*pose);
  } catch (const InvalidInput& error) {
    refuse_part(name, error);
  }
}

}  // namespace abut::detail::c

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_pose_from_axis_angle(const double position[3], const double axis[3],
                                      double radians, abut_pose* pose) {
  return answer(pose, "pose", [&] {
    return plain_pose(Pose{vec3(required(position, "position")),
                           Rotation::from_axis_angle(vec3(required(axis, "axis")), radians)});
  });
}

abut_status abut_pose_from_matrix(const double rows[16], abut_pose* pose) {
  return answer(pose, "pose", [&] {
    required(rows, "rows");
    Matrix4 matrix{};
    for (std::size_t row = 0; row < 4; ++row) std::copy_n(rows + 4 * row, 4, matrix[row].begin());
    return plain_pose(Pose::from_matrix(matrix));
  });
}

abut_status abut_pose_to_world(const abut_pose* pose, const double point[3], double world[3]) {
  return call([&] {
    store(pose_of(pose, "pose").to_world(vec3(required(point, "point"))), required(world, "world"));
  });
}

abut_status abut_mesh_create(const double* vertices, size_t vertex_count, const uint32_t* facets,
                             size_t facet_count, uint32_t threads, abut_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    required(facets, facet_count, "facets");
    std::vector<Facet> list(facet_count);
    for (std::size_t i = 0; i < facet_count; ++i) std::copy_n(facets + 3 * i, 3, list[i].begin());
    return Mesh(vec3_list(vertices, vertex_count, "vertices"), std::move(list),
                {.threads = {threads}});
  });
}

abut_status abut_mesh_from_triangles(const double* corners, size_t facet_count, uint32_t threads,
                                     abut_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    required(corners, facet_count, "corners");
    std::vector<Triangle> triangles(facet_count);
    for (std::size_t i = 0; i < facet_count; ++i) triangles[i] = triangle_at(corners + 9 * i);
    return Mesh(triangles, {.threads = {threads}});
  });
}

abut_status abut_mesh_declare(const abut_mesh* mesh, abut_inside inside, uint32_t threads,
                              abut_mesh** declared) {
  static_assert(int{ABUT_SOLID} == static_cast<int>(Inside::solid));
  return create(declared, "declared", [&] {
    if (inside < ABUT_INFERRED || inside > ABUT_SOLID)
      throw InvalidInput("inside", "is no kind of inside");
    const Mesh& from = held(mesh, "mesh");
    return Mesh({from.vertices().begin(), from.vertices().end()},
                {from.facets().begin(), from.facets().end()},
                {.threads = {threads},
                 .inside = static_cast<Inside>(inside),
                 .part_starts = {from.part_starts().begin(), from.part_starts().end()}});
  });
}

void abut_mesh_free(abut_mesh* mesh) { delete mesh; }

abut_status abut_mesh_vertices(const abut_mesh* mesh, const double** vertices, size_t* count) {
  static_assert(sizeof(Vec3) == 3 * sizeof(double));
  return answer(vertices, "vertices", [&] {
    const auto list = held(mesh, "mesh").vertices();
    *required(count, "count") = list.size();
    return &list.front().x;
  });
}

abut_status abut_mesh_facets(const abut_mesh* mesh, const uint32_t** facets, size_t* count) {
  static_assert(sizeof(Facet) == 3 * sizeof(uint32_t));
  return answer(facets, "facets", [&] {
    const auto list = held(mesh, "mesh").facets();
    *required(count, "count") = list.size();
    return list.front().data();
  });
}

abut_status abut_mesh_distance(const abut_mesh* a, const abut_pose* pose_a, const abut_mesh* b,
                               const abut_pose* pose_b, abut_closest_facets* result) {
  return answer(result, "result", [&] {
    return plain_facets(abut::distance(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                                       pose_of(pose_b, "pose_b")));
  });
}

abut_status abut_warm_start_create(abut_warm_start** warm) {
  return create(warm, "warm", [] { return MeshWarmStart(); });
}

void abut_warm_start_free(abut_warm_start* warm) { delete warm; }

abut_status abut_mesh_distance_warm(const abut_mesh* a, const abut_pose* pose_a, const abut_mesh* b,
                                    const abut_pose* pose_b, abut_warm_start* warm,
                                    abut_closest_facets* result) {
  return answer(result, "result", [&] {
    return plain_facets(abut::distance(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                                       pose_of(pose_b, "pose_b"), held(warm, "warm")));
  });
}

abut_status abut_mesh_distance_below(const abut_mesh* a, const abut_pose* pose_a,
                                     const abut_mesh* b, const abut_pose* pose_b, double cutoff,
                                     abut_bool* found, abut_closest_facets* result) {
  return call([&] {
    required(result, "result");
    store_if_present(distance_below(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                                    pose_of(pose_b, "pose_b"), cutoff),
                     found, "found",
                     [&](const MeshDistance& near) { *result = plain_facets(near); });
  });
}

abut_status abut_mesh_intersects(const abut_mesh* a, const abut_pose* pose_a, const abut_mesh* b,
                                 const abut_pose* pose_b, abut_bool* result) {
  return answer(result, "result", [&] {
    return intersects(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                      pose_of(pose_b, "pose_b"));
  });
}

abut_status abut_mesh_distance_batch(const abut_mesh* a, const abut_pose* poses_a, size_t count_a,
                                     const abut_mesh* b, const abut_pose* poses_b, size_t count_b,
                                     uint32_t threads, abut_closest_facets* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return distance_batch(pair..., {threads}); }, plain_facets);
}

abut_status abut_shape_proximity(const abut_shape* a, const abut_pose* pose_a, const abut_shape* b,
                                 const abut_pose* pose_b, abut_proximity* result) {
  return answer(result, "result", [&] {
    return plain_proximity(proximity(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                                     pose_of(pose_b, "pose_b")));
  });
}

abut_status abut_shape_intersects(const abut_shape* a, const abut_pose* pose_a, const abut_shape* b,
                                  const abut_pose* pose_b, abut_bool* result) {
  return answer(result, "result", [&] {
    return intersects(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                      pose_of(pose_b, "pose_b"));
  });
}

abut_status abut_shape_closer_than(const abut_shape* a, const abut_pose* pose_a,
                                   const abut_shape* b, const abut_pose* pose_b, double limit,
                                   abut_bool* result) {
  return answer(result, "result", [&] {
    return closer_than(held(a, "a"), pose_of(pose_a, "pose_a"), held(b, "b"),
                       pose_of(pose_b, "pose_b"), limit);
  });
}

abut_status abut_shape_manifold(const abut_shape* a, const abut_pose* pose_a, const abut_shape* b,
                                const abut_pose* pose_b, double margin, abut_manifold* result) {
  return answer(result, "result", [&] {
    const Pose at_a = pose_of(pose_a, "pose_a");
    const Pose at_b = pose_of(pose_b, "pose_b");
    const Proximity found = proximity(held(a, "a"), at_a, held(b, "b"), at_b);
    abut_manifold spread{.proximity = plain_proximity(found)};
    for (const ContactPoint& point : manifold(a->value, at_a, b->value, at_b, found, margin)) {
      store(point.point_a, spread.points_a[spread.count]);
      store(point.point_b, spread.points_b[spread.count]);
      spread.distances[spread.count++] = point.distance;
    }
    return spread;
  });
}

abut_status abut_shape_proximity_batch(const abut_shape* a, const abut_pose* poses_a,
                                       size_t count_a, const abut_shape* b,
                                       const abut_pose* poses_b, size_t count_b, uint32_t threads,
                                       abut_proximity* results) {
  return answer_batch(
      a, {poses_a, count_a}, b, {poses_b, count_b}, results,
      [&](const auto&... pair) { return proximity_batch(pair..., {threads}); }, plain_proximity);
}

}  // extern "C"
