// usage: c_tests EXAMPLES_FOLDER [--exhaust-memory]
// Every expected value is worked by hand.

#define _POSIX_C_SOURCE 200809L

#include <abut.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void check(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\nlast error: %s\n", line, text, abut_last_error());
  exit(1);
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == ABUT_OK)
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(abut_last_error(), text))
#define REFUSED(call, text) FAILS(call, ABUT_INVALID_INPUT, text)
#define AT(x, y, z) (&(abut_pose){{x, y, z}, {1, 0, 0, 0}})
#define VEC(...) ((const double[]){__VA_ARGS__})
#define RAW(...) ((const abut_fixed[]){__VA_ARGS__})
#define ONE ABUT_FIXED_ONE

static int near(double a, double b) { return a - b < 1e-9 && b - a < 1e-9; }

static int is_at(const double* point, double x, double y, double z) {
  return near(point[0], x) && near(point[1], y) && near(point[2], z);
}

static const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
static const uint32_t facets[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static abut_mesh* tetrahedron(void) {
  abut_mesh* mesh;
  OK(abut_mesh_create(corners, 4, facets, 4, 1, &mesh));
  return mesh;
}

static abut_body* ball(double radius) {
  abut_shape* shape;
  abut_body* body;
  OK(abut_shape_sphere(radius, &shape));
  OK(abut_body_from_shape(shape, &body));
  abut_shape_free(shape);
  return body;
}

static void clouds_and_voxels(void) {
  const double points[] = {NAN, 0, 0, 0, 4, 0};
  const uint8_t cells[] = {0, 1};
  const size_t counts[] = {1, 2, 1};
  const double origin[] = {0, 0, 0};
  const double spacing[] = {1, 1, 1};
  abut_body* cloud;
  abut_body* grid;
  abut_separation found;
  OK(abut_body_from_points(points, 2, 0.5, &cloud));
  OK(abut_body_from_voxels(cells, counts, origin, spacing, 1, &grid));
  OK(abut_body_separation(cloud, NULL, grid, NULL, &found));
  CHECK(found.clearance == 2 && found.facet_a == 1);
  abut_body_free(cloud);
  abut_body_free(grid);
}

// Compiled programs depend on these.
static void structs_keep_their_sizes(void) {
  if (sizeof(size_t) != 8) return;
  CHECK(sizeof(abut_pose) == 56 && sizeof(abut_pose2) == 24);
  CHECK(sizeof(abut_closest_facets) == 80 && sizeof(abut_closest_segments) == 64);
  CHECK(sizeof(abut_proximity) == 136 && sizeof(abut_manifold) == 368);
  CHECK(sizeof(abut_separation) == 88 && sizeof(abut_scene_pair) == 104);
  CHECK(sizeof(abut_surface_point) == 48 && sizeof(abut_first_contact) == 112);
  CHECK(sizeof(abut_fixed_anchor) == 104 && sizeof(abut_fixed_contact) == 248);
  CHECK(sizeof(abut_fixed_manifold) == 1088);
  CHECK(sizeof(abut_fixed_ray_hit) == 80 && sizeof(abut_fixed_shape_hit) == 104);
  CHECK(sizeof(abut_fixed_filter) == 24 && sizeof(abut_fixed_pair) == 280);
}

static void poses(void) {
  abut_pose pose;
  double point[3] = {1, 0, 0};
  OK(abut_pose_from_axis_angle(VEC(1, 2, 3), VEC(0, 0, 5), 1.5707963267948966, &pose));
  OK(abut_pose_to_world(&pose, point, point));
  CHECK(is_at(point, 1, 3, 3));
  OK(abut_pose_from_matrix(VEC(0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1), &pose));
  OK(abut_pose_to_world(&pose, VEC(1, 0, 0), point));
  CHECK(is_at(point, 1, 3, 3));
  REFUSED(abut_pose_from_matrix(VEC(2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), &pose), "");
}

static void meshes(void) {
  abut_mesh *a = tetrahedron(), *b;
  abut_closest_facets found, batch[2];
  abut_bool yes;
  const double* vertices;
  const uint32_t* indices;
  size_t count;
  OK(abut_mesh_vertices(a, &vertices, &count));
  CHECK(count == 4 && memcmp(vertices, corners, sizeof corners) == 0);
  OK(abut_mesh_facets(a, &indices, &count));
  CHECK(count == 4 && memcmp(indices, facets, sizeof facets) == 0);

  OK(abut_mesh_from_triangles(VEC(-9, -9, 0, 9, -9, 0, 0, 9, 0), 1, 0, &b));
  OK(abut_mesh_distance(a, NULL, b, AT(0, 0, 3), &found));
  CHECK(found.distance == 2 && !found.intersecting && found.facet_a == 1 && found.facet_b == 0);
  CHECK(is_at(found.point_a, 0, 0, 1) && is_at(found.point_b, 0, 0, 3));
  OK(abut_mesh_distance_below(a, NULL, b, AT(0, 0, 5), 4, &yes, &found));
  CHECK(!yes && found.distance == 2);
  OK(abut_mesh_distance_below(a, NULL, b, AT(0, 0, 5), 4.5, &yes, &found));
  CHECK(yes && found.distance == 4);
  OK(abut_mesh_intersects(a, AT(0, 0, 2), b, AT(0, 0, 3), &yes));
  CHECK(yes);

  abut_warm_start* warm;
  OK(abut_warm_start_create(&warm));
  for (int z = 2; z < 6; ++z) {
    OK(abut_mesh_distance_warm(a, NULL, b, AT(0, 0, z), warm, &found));
    CHECK(found.distance == z - 1);
  }
  abut_warm_start_free(warm);

  abut_pose path[] = {*AT(0, 0, 4), *AT(0, 0, 1)};
  OK(abut_mesh_distance_batch(a, NULL, 1, b, path, 2, 2, batch));
  CHECK(batch[0].distance == 3 && batch[1].intersecting);
  OK(abut_mesh_distance_batch(a, NULL, 1, b, path, 0, 2, NULL));
  REFUSED(abut_mesh_distance_batch(a, NULL, 0, b, path, 1, 2, batch), "count_a");
  REFUSED(abut_mesh_distance_batch(a, NULL, 3, b, path, 2, 2, batch), "poses");
  path[1].quat_wxyz[0] = 0;
  REFUSED(abut_mesh_distance_batch(a, NULL, 1, b, path, 2, 2, batch), "poses_b[1].quat_wxyz");
  REFUSED(abut_mesh_distance(a, AT(NAN, 0, 0), b, NULL, &found), "pose_a.position");
  CHECK(batch[0].distance == 3 && found.distance == 4);
  abut_mesh_free(b);
  REFUSED(abut_mesh_create(corners, 3, facets, 4, 1, &b), "facets");
  CHECK(b == NULL);
  abut_mesh_free(a);
}

static void curves(void) {
  const double points[] = {9, 9, 0, 0, 2, 0, 2, 2, 0, 2};
  const size_t sizes[] = {1, 4};
  abut_curve *closed, *open, *dot;
  abut_closest_segments found;
  abut_bool yes;
  OK(abut_curve_create(points, sizes, NULL, 2, &closed));
  OK(abut_curve_create(points, sizes, (abut_bool[]){1, 0}, 2, &open));
  OK(abut_curve_create(VEC(1, 0), sizes, NULL, 1, &dot));
  OK(abut_curve_distance(closed, NULL, dot, &(abut_pose2){{-3, 0}, 1.5707963267948966}, &found));
  CHECK(near(found.distance, 3) && found.segment_a == 4 && found.segment_b == 0);
  CHECK(near(found.point_a[0], 0) && near(found.point_a[1], 1) && near(found.point_b[0], -3));
  OK(abut_curve_intersects(closed, NULL, dot, &(abut_pose2){{-1, 1}, 0}, &yes));
  CHECK(yes);
  OK(abut_curve_intersects(open, NULL, dot, &(abut_pose2){{-1, 1}, 0}, &yes));
  CHECK(!yes);
  abut_curve_free(closed);
  abut_curve_free(open);
  abut_curve_free(dot);
}

static void curves_as_bodies(void) {
  const abut_pose2 poses[] = {{{0, 0}, 0}, {{3, 0}, 0}};
  const abut_grid grid = {.origin = {0.5, 1}, .spacing = {1, 1}, .shape = {4, 1}};
  abut_curve* square;
  abut_curve_point point;
  abut_curve_contact contact;
  abut_curve_pair* pairs;
  abut_location where;
  abut_bool yes;
  size_t count;
  double values[4];
  uint8_t mask[4];
  int32_t ids[4];
  OK(abut_curve_create(VEC(0, 0, 2, 0, 2, 2, 0, 2), (size_t[]){4}, NULL, 1, &square));
  const abut_curve* both[] = {square, square};
  OK(abut_curve_surface_points(square, &poses[1], VEC(4.75, 1), 1, 0, &point));
  CHECK(point.signed_distance == -0.25 && point.segment == 1 && point.closest[0] == 5);
  OK(abut_curve_locate(square, NULL, VEC(2, 1), 1, 0, &where));
  OK(abut_curve_collides(square, NULL, square, &poses[1], &yes));
  CHECK(where == ABUT_ON_SURFACE && !yes);
  OK(abut_curve_first_contact(square, &poses[1], NULL, square, NULL, NULL, NULL, &contact));
  CHECK(contact.outcome == ABUT_SWEEP_CONTACT && near(contact.time, 1.0 / 3));
  OK(abut_curves_close_pairs(both, poses, 2, 1.5, 0, &pairs, &count));
  CHECK(count == 1 && pairs->b == 1 && pairs->closest.distance == 1);
  OK(abut_curves_signed_distance_grid(both, poses, 2, &grid, 9, 0, values, NULL));
  OK(abut_curves_inside_grid(both, poses, 2, &grid, 0, mask, ids));
  CHECK(values[2] == 0.5 && values[3] == -0.5 && mask[0] && ids[2] == ABUT_NO_BODY && ids[3] == 1);
  abut_free(pairs);
  abut_curve_free(square);
}

static void periodic_scenes(void) {
  abut_body* body = ball(1);
  abut_scene* scene;
  abut_image_pair *pairs, nearest;
  abut_image_overlap* overlaps;
  abut_bool found;
  size_t count;
  double period[3];
  OK(abut_scene_create(&scene));
  REFUSED(abut_scene_set_period(scene, VEC(-1, 0, 0)), "period");
  OK(abut_scene_set_period(scene, VEC(0, 10, 0)));
  OK(abut_scene_period(scene, period));
  OK(abut_scene_add(scene, "a", body, NULL, NULL, NULL));
  OK(abut_scene_add(scene, "b", body, AT(0, 8.5, 0), NULL, NULL));
  OK(abut_scene_image_pairs_within(scene, 0, 0, &pairs, &count));
  CHECK(count == 1 && is_at(pairs->shift, 0, -10, 0) && pairs->answer.proximity.distance == -0.5);
  OK(abut_scene_nearest_image_pair(scene, 0, &found, &nearest));
  CHECK(found && is_at(nearest.shift, 0, -10, 0) && is_at(period, 0, 10, 0));
  OK(abut_scene_image_overlaps(scene, 0, 0, &overlaps, &count));
  CHECK(count == 1 && is_at(overlaps->shift, 0, -10, 0) && overlaps->overlap.overlaps);
  abut_free(pairs);
  abut_free(overlaps);
  abut_scene_free(scene);
  abut_body_free(body);
}

// How far each of the twelve bounded shapes, as made below, reaches along -X and along -Y.
static const double reaches[12][2] = {{0, 0}, {4, 2}, {4, 8}, {4, 8}, {2, 2}, {1, 2},
                                      {1, 4}, {3, 1}, {1, 3}, {2, 1}, {4, 2}, {4, 3}};

static void shapes_have_their_sizes(void) {
  const double points[] = {-1, -2, -3, -4, 5, 6, 7, -8, 9};
  abut_shape *shapes[12], *walls[2];
  OK(abut_shape_point(&shapes[0]));
  OK(abut_shape_segment(points, &shapes[1]));
  OK(abut_shape_triangle(points, &shapes[2]));
  OK(abut_shape_hull(points, 3, &shapes[3]));
  OK(abut_shape_sphere(2, &shapes[4]));
  OK(abut_shape_box(VEC(1, 2, 3), &shapes[5]));
  OK(abut_shape_capsule(1, 6, NULL, &shapes[6]));
  OK(abut_shape_cylinder(1, 6, VEC(1, 0, 0), &shapes[7]));
  OK(abut_shape_cone(1, 6, NULL, &shapes[8]));
  OK(abut_shape_circle_slab(2, 1, &shapes[9]));
  OK(abut_shape_capsule_slab(1, 6, 2, NULL, &shapes[10]));
  OK(abut_shape_prism(VEC(1, -6, -4, 0, 1, 1), 3, 3, &shapes[11]));
  OK(abut_shape_half_space(VEC(1, 0, 0), &walls[0]));
  OK(abut_shape_half_space(NULL, &walls[1]));
  for (int i = 0; i < 12; ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      abut_proximity found;
      OK(abut_shape_proximity(shapes[i], NULL, walls[axis], NULL, &found));
      CHECK(near(found.distance, -reaches[i][axis]));
    }
    abut_shape_free(shapes[i]);
  }
  abut_proximity sunk;
  OK(abut_shape_ellipsoid(VEC(1, 2, 3), &shapes[0]));
  OK(abut_shape_proximity(shapes[0], NULL, walls[1], NULL, &sunk));
  CHECK(near(sunk.distance, -2));
  abut_shape_free(shapes[0]);
  abut_shape_free(walls[0]);
  abut_shape_free(walls[1]);
}

static void shape_queries(void) {
  abut_mesh* mesh = tetrahedron();
  abut_shape *cube, *hull;
  abut_proximity found[2];
  abut_manifold spread;
  abut_bool yes;
  OK(abut_shape_box(VEC(1, 1, 1), &cube));
  OK(abut_shape_hull_of_mesh(mesh, &hull));
  abut_mesh_free(mesh);
  const abut_pose path[] = {*AT(0, 1.75, 0), *AT(0, 2, 0)};
  OK(abut_shape_proximity_batch(cube, path, 2, hull, NULL, 1, 0, found));
  CHECK(found[0].relation == ABUT_OVERLAPPING && near(found[0].distance, -0.25));
  CHECK(is_at(found[0].point_a, 0, 0.75, 0) && is_at(found[0].point_b, 0, 1, 0));
  CHECK(is_at(found[0].normal, 0, 1, 0) && is_at(found[0].midpoint, 0, 0.875, 0));
  CHECK(is_at(found[0].half_axis, 0, 0.125, 0) && found[1].relation == ABUT_TOUCHING);
  OK(abut_shape_intersects(cube, AT(2 + 0x1p-51, 0, 0), cube, NULL, &yes));
  CHECK(!yes);
  OK(abut_shape_closer_than(cube, AT(2 + 0x1p-51, 0, 0), cube, NULL, 0x1p-50, &yes));
  CHECK(yes);
  OK(abut_shape_manifold(cube, AT(0, 1.5, 0), cube, NULL, 0, &spread));
  CHECK(spread.count == 4 && near(spread.proximity.distance, -0.5));
  CHECK(near(spread.points_a[3][1], 0.5) && near(spread.points_b[3][1], 1));
  CHECK(near(spread.distances[3], -0.5));
  abut_shape_free(hull);
  REFUSED(abut_shape_sphere(-1, &hull), "radius");
  abut_shape_free(cube);
}

static void any_two_bodies(void) {
  abut_mesh *mesh = tetrahedron(), *skin;
  abut_body *solid, *sheet, *bead = ball(0.125);
  const abut_pose poses[] = {*AT(0.2, 0.2, -1), *AT(0.2, 0.2, 0.15)};
  OK(abut_mesh_declare(mesh, ABUT_SHEET, 1, &skin));
  OK(abut_body_from_mesh(mesh, &solid));
  OK(abut_body_from_mesh(skin, &sheet));

  abut_body_answer found[2];
  OK(abut_body_proximity_batch(bead, poses, 2, solid, NULL, 1, 0, found));
  CHECK(near(found[0].proximity.distance, 0.875) && is_at(found[0].proximity.normal, 0, 0, -1));
  CHECK(found[0].is_proven && found[0].facet_b == 0 && found[1].relation == ABUT_A_INSIDE_B);
  abut_bool verdicts[2];
  OK(abut_body_collides_batch(bead, poses, 2, solid, NULL, 1, 0, verdicts));
  CHECK(!verdicts[0] && verdicts[1]);
  OK(abut_body_collides(bead, poses + 1, sheet, NULL, verdicts));
  OK(abut_body_closer_than(bead, poses, sheet, NULL, 0.9, verdicts + 1));
  CHECK(!verdicts[0] && verdicts[1]);
  abut_gradient gradient;
  OK(abut_body_distance_gradient(bead, poses, solid, NULL, &gradient));
  CHECK(is_at(gradient.linear_a, 0, 0, -1) && is_at(gradient.angular_b, 0.2, -0.2, 0));

  abut_ray_hit hits[2];
  OK(abut_body_cast_rays(bead, NULL, VEC(1, 0, 0, -2, 0, 0, 1, 0, 0, 2, 0, 0), 2, INFINITY, 0,
                         hits));
  CHECK(hits[0].found && hits[0].t == 0.4375 && is_at(hits[0].normal, 1, 0, 0) && !hits[1].found);
  abut_location place;
  OK(abut_body_locate(solid, NULL, VEC(0.2, 0.2, 0), 1, 0, &place));
  CHECK(place == ABUT_ON_SURFACE);

  double boxes[18];
  abut_index_pair* pairs;
  size_t count;
  OK(abut_body_bounds(bead, poses, boxes));
  OK(abut_body_bounds(bead, poses + 1, boxes + 6));
  OK(abut_body_bounds(solid, NULL, boxes + 12));
  OK(abut_overlapping_pairs(boxes, 3, &pairs, &count));
  CHECK(count == 1 && pairs[0].a == 1 && pairs[0].b == 2);
  abut_free(pairs);
  abut_contact* contacts;
  abut_overlap common;
  OK(abut_body_overlap(solid, NULL, solid, NULL, 1e-4, &common));
  CHECK(common.overlaps && common.volume > 0 && common.intrusion <= common.intrusion_bound);
  abut_body_answer way_out;
  OK(abut_body_shortest_exit(solid, NULL, solid, NULL, 10, &way_out));
  CHECK(way_out.is_proven && way_out.proximity.distance < -common.intrusion);
  OK(abut_body_contacts(bead, AT(0.2, 0.2, -0.1), solid, NULL, 0, &contacts, &count));
  CHECK(count == 1 && near(contacts[0].distance, -0.025) && is_at(contacts[0].normal, 0, 0, -1));
  abut_free(contacts);
  abut_mesh_free(mesh);
  abut_mesh_free(skin);
  abut_body_free(solid);
  abut_body_free(sheet);
  abut_body_free(bead);
}

static void bodies(void) {
  abut_mesh* mesh = tetrahedron();
  abut_body *solid, *bead = ball(0.125);
  abut_separation apart;
  abut_surface_point points[2];
  abut_first_contact hit;
  OK(abut_body_from_mesh(mesh, &solid));
  abut_mesh_free(mesh);
  OK(abut_body_separation(solid, NULL, bead, AT(0.2, 0.2, 0.15), &apart));
  CHECK(apart.relation == ABUT_B_INSIDE_A && apart.clearance == 0 && near(apart.distance, 0.025));
  CHECK(is_at(apart.point_a, 0.2, 0.2, 0) && is_at(apart.point_b, 0.2, 0.2, 0.025));
  OK(abut_body_surface_points(solid, AT(0, 0, 1), VEC(0.2, 0.1, 1.2, 0, 0, 5), 2, 0, points));
  CHECK(points[0].location == ABUT_INSIDE && near(points[0].signed_distance, -0.1));
  CHECK(points[0].facet == 1 && is_at(points[0].closest, 0.2, 0, 1.2));
  CHECK(points[1].location == ABUT_OUTSIDE && points[1].signed_distance == 3);
  OK(abut_body_first_contact(bead, AT(4.25, 0, 0), AT(-3.75, 0, 0), bead, NULL, NULL, VEC(1e-10),
                             &hit));
  CHECK(hit.outcome == ABUT_SWEEP_CONTACT && hit.time <= 0.5 && near(hit.time, 0.5));
  CHECK(is_at(hit.normal, 1, 0, 0) && is_at(hit.point_b, 0.125, 0, 0) && hit.tolerance == 1e-10);
  OK(abut_body_first_contact(bead, NULL, NULL, bead, AT(1, 0, 0), AT(2, 0, 0), NULL, &hit));
  CHECK(hit.outcome == ABUT_SWEEP_CLEAR);
  abut_body_free(solid);
  abut_body_free(bead);
}

static void scenes(void) {
  abut_body* body = ball(1);
  abut_scene* scene;
  abut_scene_pair nearest, *pairs;
  abut_bool yes;
  size_t id, count;
  char name[4];
  OK(abut_scene_create(&scene));
  OK(abut_scene_nearest_pair(scene, 0, &yes, &nearest));
  CHECK(!yes);
  OK(abut_scene_add(scene, "left", body, NULL, "arm", NULL));
  OK(abut_scene_add(scene, "middle", body, AT(1, 0, 0), "arm", NULL));
  OK(abut_scene_add(scene, "right", body, AT(6, 0, 0), NULL, &id));
  REFUSED(abut_scene_add(scene, "right", body, NULL, NULL, &id), "name");
  abut_body_free(body);
  OK(abut_scene_any_collision(scene, 0, &yes));
  CHECK(id == 2 && yes);

  OK(abut_scene_exclude_groups(scene, "arm", "arm"));
  OK(abut_scene_move(scene, 2, AT(5, 0, 0)));
  abut_pose pose;
  OK(abut_scene_pose(scene, 2, &pose));
  CHECK(memcmp(&pose, AT(5, 0, 0), sizeof pose) == 0);
  OK(abut_scene_pairs_within(scene, 10, 0, &pairs, &count));
  CHECK(count == 2 && pairs[1].a == 1 && pairs[1].b == 2 && pairs[1].separation.clearance == 2);
  abut_scene_pairs_free(pairs);
  OK(abut_scene_exclude(scene, 1, 2));
  OK(abut_scene_nearest_pair(scene, 0, &yes, &nearest));
  CHECK(yes && nearest.a == 0 && nearest.separation.distance == 3);

  OK(abut_scene_find(scene, "middle", &yes, &id));
  OK(abut_scene_name(scene, id, name, sizeof name, &count));
  CHECK(yes && id == 1 && count == 6 && strcmp(name, "mid") == 0);
  OK(abut_scene_remove(scene, 1));
  OK(abut_scene_find(scene, "middle", &yes, &id));
  OK(abut_scene_body_count(scene, &count));
  CHECK(!yes && count == 2);
  REFUSED(abut_scene_move(scene, 1, NULL), "1");
  abut_scene_free(scene);
}

static void fields(void) {
  abut_shape* box;
  abut_body* body;
  abut_scene* scene;
  abut_grid grid = {{0, 0, 0}, {1, 1, 1}, {3, 1, 2}, {1, 0, 0}, NULL, NULL, NULL, ABUT_C_ORDER};
  double values[6];
  uint8_t mask[6];
  int32_t ids[6];
  abut_mass_properties mass;
  OK(abut_shape_box(VEC(1, 2, 3), &box));
  OK(abut_body_from_shape(box, &body));
  grid.zs = VEC(0, 3.25);
  OK(abut_body_signed_distance_grid(body, AT(1, 0, 0), &grid, 0.5, 1, values));
  CHECK(values[0] == -0.5 && values[1] == 0.25 && values[2] == 0 && values[4] == 0.5);
  grid.order = ABUT_FORTRAN_ORDER;
  OK(abut_body_inside_grid(body, AT(2, 0, 0), &grid, 1, mask));
  CHECK(memcmp(mask, "\0\1\0\0\0\0", 6) == 0);

  OK(abut_scene_create(&scene));
  OK(abut_scene_add(scene, "far", body, AT(9, 0, 0), NULL, NULL));
  OK(abut_scene_add(scene, "near", body, AT(1, 0, 0), NULL, NULL));
  OK(abut_scene_signed_distance_grid(scene, &grid, 0.5, 0, values, ids));
  CHECK(values[3] == 0.25 && ids[3] == 1 && ids[2] == ABUT_NO_BODY);
  OK(abut_scene_inside_grid(scene, &grid, 0, mask, NULL));
  CHECK(mask[0] == 1 && mask[1] == 0);
  REFUSED(abut_scene_inside_grid(scene, &grid, 0, NULL, NULL), "mask");
  grid.order = 2;
  REFUSED(abut_scene_inside_grid(scene, &grid, 0, mask, NULL), "order");

  OK(abut_body_mass_properties(body, AT(0, 5, 0), &mass));
  CHECK(mass.volume == 48 && mass.centroid[1] == 5 && near(mass.inertia[2][2], 80));
  abut_scene_free(scene);
  abut_body_free(body);
  abut_shape_free(box);
}

static void fixed_shapes_have_their_sizes(void) {
  abut_fixed points[] = {-1, -2, -3, -4, 5, 6, 7, -8, 9}, footprint[] = {1, -6, -4, 0, 1, 1};
  abut_fixed_shape *shapes[12], *wall;
  OK(abut_fixed_shape_point(&shapes[0]));
  OK(abut_fixed_shape_segment(points, &shapes[1]));
  OK(abut_fixed_shape_triangle(points, &shapes[2]));
  OK(abut_fixed_shape_hull(points, 3, &shapes[3]));
  OK(abut_fixed_shape_sphere(2, &shapes[4]));
  OK(abut_fixed_shape_box(RAW(1, 2, 3), &shapes[5]));
  OK(abut_fixed_shape_capsule(1, 6, NULL, &shapes[6]));
  OK(abut_fixed_shape_cylinder(1, 6, RAW(1, 0, 0), &shapes[7]));
  OK(abut_fixed_shape_cone(1, 6, NULL, &shapes[8]));
  OK(abut_fixed_shape_circle_slab(2, 1, &shapes[9]));
  OK(abut_fixed_shape_capsule_slab(1, 6, 2, NULL, &shapes[10]));
  OK(abut_fixed_shape_prism(footprint, 3, 3, &shapes[11]));
  OK(abut_fixed_shape_box(RAW(ONE, ONE, ONE), &wall));
  for (int i = 0; i < 12; ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      abut_fixed_pose beside = {{0, 0, 0}, {ONE, 0, 0, 0}};
      abut_fixed_contact found;
      beside.position[axis] = -ONE;
      OK(abut_fixed_shape_contact(shapes[i], NULL, wall, &beside, &found));
      CHECK(found.depth == reaches[i][axis] && found.normal[axis] == ONE);
    }
    abut_fixed_shape_free(shapes[i]);
  }
  abut_fixed_shape_free(wall);
}

static int raws_are(const abut_fixed* found, const abut_fixed* expected, size_t count) {
  return memcmp(found, expected, count * sizeof *found) == 0;
}

static void fixed_arithmetic(void) {
  abut_fixed number, v[3], q[4];
  CHECK(abut_fixed_add(INT64_MAX, 1) == INT64_MAX && abut_fixed_subtract(2, 5) == -3);
  CHECK(abut_fixed_negate(INT64_MIN) == INT64_MAX && abut_fixed_absolute(-7) == 7);
  CHECK(abut_fixed_sqrt(abut_fixed_from_integer(9)) == 3 * ONE);
  char text[45];
  REFUSED(abut_fixed_to_text(-INT64_MAX, text, 44), "capacity");
  OK(abut_fixed_to_text(-INT64_MAX, text, 45));
  CHECK(strcmp(text, "-2147483647.99999999976716935634613037109375") == 0);

  OK(abut_fixed_vector_add(RAW(1, 2, 3), RAW(2, 3, 5), v));
  OK(abut_fixed_vector_multiply(v, ONE / 2, v));
  CHECK(raws_are(v, RAW(2, 2, 4), 3));
  OK(abut_fixed_vector_subtract(v, RAW(-1, 2, 0), v));
  OK(abut_fixed_vector_divide(v, 1, v));
  CHECK(raws_are(v, RAW(3 * ONE, 0, 4 * ONE), 3));
  OK(abut_fixed_length(v, &number));
  CHECK(number == 5 * ONE);
  OK(abut_fixed_dot(v, RAW(1, 9, 2), &number));
  CHECK(number == 11);
  OK(abut_fixed_cross(v, RAW(0, 1, 0), v));
  CHECK(raws_are(v, RAW(-4, 0, 3), 3));
  OK(abut_fixed_normalized(v, v));
  CHECK(raws_are(v, RAW(-3435973837, 0, 2576980378), 3));

  OK(abut_fixed_inverse_rotation(RAW(1, 0, 0, 1), q));
  OK(abut_fixed_rotate(q, RAW(1, 2, 3), v));
  CHECK(raws_are(v, RAW(2, -1, 3), 3));
  OK(abut_fixed_compose_rotations(RAW(0, 1, 0, 0), RAW(0, 0, 1, 0), q));
  CHECK(raws_are(q, RAW(0, 0, 0, ONE), 4));
  REFUSED(abut_fixed_compose_rotations(q, RAW(0, 0, 0, 0), q), "inner");
  REFUSED(abut_fixed_cross(v, NULL, v), "b");
}

static void fixed_queries(void) {
  abut_fixed_shape *drum, *deck, *sliver;
  abut_fixed_pose pose;
  abut_fixed_manifold found;
  abut_fixed half, quarter, length, point[3];
  abut_bool fits;
  OK(abut_fixed_from_text("0.5", &half));
  OK(abut_fixed_from_double(0.25, &quarter));
  CHECK(abut_fixed_multiply(half, half) == quarter && abut_fixed_divide(quarter, half) == half);
  CHECK(abut_fixed_to_double(half) == 0.5);
  REFUSED(abut_fixed_from_text("half", &half), "");

  OK(abut_fixed_shape_cylinder(half, 2 * ONE, NULL, &drum));
  OK(abut_fixed_shape_box(RAW(4 * ONE, half, 4 * ONE), &deck));
  OK(abut_fixed_pose_from_yaw(RAW(0, ONE + quarter, 0), ONE, &pose));
  OK(abut_fixed_shape_manifold(drum, &pose, deck, NULL, &found));
  CHECK(found.count == 4 && found.primary.relation == ABUT_OVERLAPPING);
  CHECK(found.primary.depth == quarter && !found.primary.depth_is_clamped);
  const abut_fixed_anchor *a = &found.anchors_a[3], *b = &found.anchors_b[3];
  OK(abut_fixed_anchor_point(a, NULL, &fits, point));
  CHECK(fits && point[1] == quarter);
  OK(abut_fixed_anchor_point(a, &pose, &fits, point));
  CHECK(fits && point[1] == -ONE);
  OK(abut_fixed_anchor_offset(a, b, &fits, point));
  CHECK(fits && point[1] == -quarter);
  OK(abut_fixed_anchor_offset_along(a, b, RAW(0, 2 * ONE, 0), &fits, &length));
  CHECK(fits && length == -half);
  found.anchors_b[3].frame.position[1] = INT64_MAX;
  OK(abut_fixed_anchor_point(b, NULL, &fits, point));
  CHECK(!fits && point[1] == -quarter);

  abut_fixed_proximity gap;
  pose.position[1] = 2 * ONE;
  OK(abut_fixed_shape_proximity(drum, &pose, deck, NULL, &gap));
  CHECK(gap.relation == ABUT_SEPARATED && gap.distance == half && gap.normal[1] == ONE);
  CHECK(gap.anchor_a.terms[0][1] == -ONE && gap.anchor_b.terms[0][1] == half);

  OK(abut_fixed_shape_triangle(RAW(0, 0, 0, 1, 1, 1, 2, 2, 2), &sliver));
  OK(abut_fixed_shape_contact(sliver, NULL, deck, NULL, &found.primary));
  CHECK(found.primary.relation == ABUT_DEGENERATE);
  abut_fixed_shape_free(drum);
  abut_fixed_shape_free(deck);
  abut_fixed_shape_free(sliver);
}

static const char* example(const char* folder, const char* name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

static void fixed_worlds(void) {
  abut_mesh* doubles = tetrahedron();
  abut_fixed_mesh *rounded, *mesh;
  abut_fixed_shape* shape;
  abut_fixed_body *solid, *sphere;
  const abut_fixed* vertices;
  const uint32_t* indices;
  size_t vertex_count, count, id, *ids;
  OK(abut_fixed_mesh_round(doubles, &rounded));
  OK(abut_fixed_mesh_vertices(rounded, &vertices, &vertex_count));
  OK(abut_fixed_mesh_facets(rounded, &indices, &count));
  CHECK(vertex_count == 4 && count == 4 && vertices[3] == ONE);
  REFUSED(abut_fixed_mesh_create(vertices, 3, indices, 4, ABUT_INFERRED, &mesh), "facets[1]");
  OK(abut_fixed_mesh_create(vertices, 4, indices, 4, ABUT_INFERRED, &mesh));
  OK(abut_fixed_shape_sphere(ONE, &shape));
  OK(abut_fixed_body_from_mesh(mesh, &solid));
  OK(abut_fixed_body_from_shape(shape, &sphere));

  const abut_fixed_pose below = {{ONE / 4, -3 * ONE, ONE / 4}, {1, 0, 0, 0}};
  const abut_fixed_pose sunk = {{ONE / 4, 5 - ONE, ONE / 4}, {1, 0, 0, 0}};
  const abut_fixed ray[] = {ONE / 4, -4 * ONE, ONE / 4, 0, 8 * ONE, 0};
  abut_fixed_proximity gap, *contacts;
  abut_fixed_ray_hit hit;
  abut_fixed_shape_hit stop;
  OK(abut_fixed_body_proximity(sphere, &below, solid, NULL, &gap));
  CHECK(gap.distance == 2 * ONE && gap.normal[1] == -ONE && gap.facet_b == 1);
  const abut_fixed_pose both[] = {below, sunk};
  abut_fixed_proximity gaps[2];
  OK(abut_fixed_body_proximity_batch(sphere, both, 2, solid, NULL, 1, 1, gaps));
  CHECK(gaps[0].distance == 2 * ONE && gaps[1].distance == -5);
  REFUSED(abut_fixed_body_proximity_batch(sphere, both, 1, solid, NULL, 0, 1, gaps), "count_b");
  OK(abut_fixed_body_contacts(sphere, &sunk, solid, NULL, &contacts, &count));
  CHECK(count == 1 && contacts[0].distance == -5);
  OK(abut_fixed_body_cast_rays(solid, NULL, ray, 1, NULL, 1, &hit));
  CHECK(hit.found && hit.t == ONE / 2 && hit.point[1] == 0 && hit.facet == 1);
  OK(abut_fixed_body_cast_rays(solid, NULL, ray, 1, RAW(ONE / 2 - 1), 1, &hit));
  CHECK(!hit.found);
  OK(abut_fixed_body_cast_shapes(solid, NULL, shape, &below, ray + 3, 1, 1, &stop));
  CHECK(stop.found && stop.t == ONE / 4 && stop.position[1] == -ONE);

  abut_fixed_scene *scene, *saved;
  abut_fixed_pair* pairs;
  abut_fixed_pose pose;
  uint64_t hashes[2];
  uint32_t group;
  OK(abut_fixed_scene_create(&scene));
  OK(abut_fixed_scene_add(scene, solid, NULL, 0, NULL));
  OK(abut_fixed_scene_add(scene, sphere, &below, 2, &id));
  OK(abut_fixed_scene_copy(scene, &saved));
  OK(abut_fixed_scene_move(scene, id, &sunk));
  OK(abut_fixed_scene_hash(scene, &hashes[0]));
  OK(abut_fixed_scene_hash(saved, &hashes[1]));
  OK(abut_fixed_scene_pose(saved, id, &pose));
  CHECK(hashes[0] != hashes[1] && pose.position[1] == -3 * ONE);
  OK(abut_fixed_scene_pairs(scene, 1, &pairs, &count));
  CHECK(count == 1 && pairs[0].b == id && pairs[0].proximity.normal[1] == ONE);
  OK(abut_fixed_scene_cast_rays(scene, &(abut_fixed_filter){4, 0, 0}, ray, 1, NULL, 1, &hit));
  CHECK(hit.body == id && hit.point[1] == 5 - 2 * ONE);
  OK(abut_fixed_scene_cast_shapes(saved, &(abut_fixed_filter){5, id, 1}, shape, &below, ray + 3, 1,
                                  1, &stop));
  CHECK(stop.body == 0 && stop.t == ONE / 4);
  OK(abut_fixed_scene_overlaps(scene, NULL, sphere, &sunk, &ids, &count));
  CHECK(count == 2 && ids[1] == id);
  abut_free(ids);
  OK(abut_fixed_scene_set_group(scene, id, 63));
  OK(abut_fixed_scene_group(scene, id, &group));
  REFUSED(abut_fixed_scene_exclude_groups(scene, group, group + 1), "group_b");
  OK(abut_fixed_scene_remove(scene, 0));
  OK(abut_fixed_scene_ids(scene, &ids, &count));
  CHECK(count == 1 && ids[0] == id);

  abut_fixed_scene* restored;
  size_t next_id;
  OK(abut_fixed_scene_next_id(scene, &next_id));
  OK(abut_fixed_scene_create(&restored));
  OK(abut_fixed_scene_add(restored, sphere, &sunk, group, NULL));
  REFUSED(abut_fixed_scene_renumber(restored, ids, 0, next_id), "count");
  REFUSED(abut_fixed_scene_renumber(restored, ids, count, id), "ids");
  OK(abut_fixed_scene_renumber(restored, ids, count, next_id));
  OK(abut_fixed_scene_hash(scene, &hashes[0]));
  OK(abut_fixed_scene_hash(restored, &hashes[1]));
  CHECK(next_id == 2 && hashes[0] == hashes[1]);

  abut_fixed_scene_free(restored);
  abut_free(ids);
  abut_free(pairs);
  abut_free(contacts);
  abut_fixed_scene_free(scene);
  abut_fixed_scene_free(saved);
  abut_fixed_body_free(solid);
  abut_fixed_body_free(sphere);
  abut_fixed_shape_free(shape);
  abut_fixed_mesh_free(mesh);
  abut_fixed_mesh_free(rounded);
  abut_mesh_free(doubles);
}

static void files(const char* folder) {
  abut_mesh *bracket, *gear;
  abut_curve* cam;
  abut_scene* scene;
  abut_closest_facets found;
  size_t count;
  OK(abut_mesh_read(example(folder, "bracket.stl"), VEC(2, 2, 2), 0, &bracket));
  OK(abut_mesh_read(example(folder, "gear.stl"), VEC(2, 2, 2), 0, &gear));
  OK(abut_mesh_distance(bracket, NULL, gear, NULL, &found));
  CHECK(found.distance == 18);
  abut_mesh_free(bracket);
  abut_mesh_free(gear);
  OK(abut_curve_read(example(folder, "cam.txt"), &cam));
  abut_curve_free(cam);
  OK(abut_scene_read(example(folder, "gearbox.json"), 0, &scene));
  OK(abut_scene_body_count(scene, &count));
  CHECK(count >= 3);
  abut_scene_free(scene);
  FAILS(abut_mesh_read(example(folder, "none.stl"), NULL, 0, &gear), ABUT_FILE_ERROR, "none.stl");
  CHECK(gear == NULL);
}

static void null_is_refused_by_name(void) {
  abut_mesh *mesh = tetrahedron(), *other;
  abut_shape* shape;
  abut_closest_facets found;
  REFUSED(abut_mesh_distance(mesh, NULL, NULL, NULL, &found), "b: must not be NULL");
  REFUSED(abut_mesh_distance(mesh, NULL, mesh, NULL, NULL), "result: must");
  REFUSED(abut_mesh_distance_below(mesh, NULL, mesh, NULL, 1, NULL, &found), "found: must");
  REFUSED(abut_mesh_distance_batch(mesh, NULL, 1, mesh, NULL, 1, 0, NULL), "results: must");
  REFUSED(abut_mesh_create(NULL, 4, facets, 4, 0, &other), "vertices: must");
  REFUSED(abut_mesh_create(corners, 4, facets, 4, 0, NULL), "mesh: must");
  REFUSED(abut_mesh_read(NULL, NULL, 0, &other), "path: must");
  REFUSED(abut_shape_segment(NULL, &shape), "points: must");
  REFUSED(abut_scene_remove(NULL, 0), "scene: must");
  abut_mesh_free(mesh);
  abut_mesh_free(NULL);
  abut_scene_pairs_free(NULL);
}

static void* fail_on_another_thread(void* unused) {
  CHECK(abut_last_error()[0] == '\0');
  REFUSED(abut_scene_create(NULL), "scene");
  return unused;
}

static void last_error_belongs_to_its_thread(void) {
  pthread_t thread;
  abut_fixed number;
  REFUSED(abut_shape_point(NULL), "shape");
  CHECK(pthread_create(&thread, NULL, fail_on_another_thread, NULL) == 0);
  CHECK(pthread_join(thread, NULL) == 0);
  OK(abut_fixed_from_double(1, &number));
  CHECK(strcmp(abut_last_error(), "shape: must not be NULL") == 0);
}

static void a_long_message_keeps_its_cause(void) {
  char path[6001] = {0};
  abut_curve* curve;
  for (int i = 0; i < 6000; i += 3) memcpy(path + i, "\xe2\x82\xac", 3);
  FAILS(abut_curve_read(path, &curve), ABUT_FILE_ERROR, "\xac...\xe2");
  CHECK(strstr(abut_last_error(), "\xac: ") != NULL);
}

// Sanitizers cannot run under a limit on memory.
static void running_out_of_memory_is_a_status(void) {
  const struct rlimit limit = {1 << 30, 1 << 30};
  abut_mesh* mesh = tetrahedron();
  abut_closest_facets found;
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
  FAILS(abut_mesh_distance_batch(mesh, NULL, 1, mesh, NULL, 100000000, 1, &found),
        ABUT_OUT_OF_MEMORY, "out of memory");
  FAILS(abut_mesh_distance_batch(mesh, NULL, 1, mesh, NULL, SIZE_MAX, 1, &found),
        ABUT_OUT_OF_MEMORY, "count");
  OK(abut_mesh_distance(mesh, NULL, mesh, NULL, &found));
  abut_mesh_free(mesh);
}

static void deforming(void) {
  const double start[] = {1, 1, 3, 0, 0, 0, 4, 0, 0, 0, 4, 0};
  const double end[] = {1, 1, -1, 0, 0, 0, 4, 0, 0, 0, 4, 0};
  const double flat[] = {1, 1, 0, 0, 0, 0, 4, 0, 0, 0, 4, 0};
  const uint32_t flaps[] = {1, 2, 3, 2, 1, 0};
  abut_mesh *hinge, *folded;
  abut_contact_time contact;
  abut_safe_step step;
  abut_facet_pair* pairs;
  size_t count;
  OK(abut_vertex_face_contacts(start, end, 1, 1, &contact));
  CHECK(contact.found && contact.time == 0.75);
  OK(abut_edge_edge_contacts(start, end, 1, 1, &contact));
  CHECK(!contact.found && contact.time == 1);
  OK(abut_mesh_create(start, 4, flaps, 2, 1, &hinge));
  OK(abut_mesh_safe_step(hinge, end, 4, 1, &step));
  CHECK(step.found && step.time == 0.75 && step.facet_b == 1 && !step.starts_intersecting);
  REFUSED(abut_mesh_with_vertices(hinge, flat, 3, 1, &folded), "the mesh has 4");
  OK(abut_mesh_with_vertices(hinge, flat, 4, 1, &folded));
  OK(abut_mesh_self_intersections(folded, 1, &pairs, &count));
  CHECK(count == 1 && pairs[0].facet_a == 0 && pairs[0].facet_b == 1);
  OK(abut_mesh_safe_step_against(hinge, end, 4, folded, NULL, 0, 1, &step));
  CHECK(step.found && step.time == 0 && step.starts_intersecting);
  abut_free(pairs);
  abut_mesh_free(folded);
  abut_mesh_free(hinge);
}

static void slides(void) {
  const double half[3] = {9, 1, 9};
  const double moves[6] = {2, -5, 0, 2, 5, 0};
  const abut_pose poses[2] = {{{0, 3, 0}, {1, 0, 0, 0}}, {{0, 2, 0}, {1, 0, 0, 0}}};
  const size_t selves[2] = {0, 0};
  const abut_slide_options upside_down = {{0, -1, 0}, 0.5, 0.25, 1};
  const abut_slide_options degrees = {{0, 0, 0}, 45, 0, 1};
  abut_shape *ball = NULL, *box = NULL;
  abut_body *mover = NULL, *ground = NULL;
  abut_scene* scene = NULL;
  abut_slide ends[2];
  abut_bool goes_in = 1;
  OK(abut_shape_sphere(1, &ball));
  OK(abut_shape_box(half, &box));
  OK(abut_body_from_shape(ball, &mover));
  OK(abut_body_from_shape(box, &ground));
  OK(abut_body_slide(ground, NULL, ball, poses, moves, 2, NULL, 1, ends));
  CHECK(ends[0].position[0] == 2 && ends[0].position[1] < 2.000001 && ends[0].on_ground);
  CHECK(ends[0].ground_normal[1] == 1 && ends[1].position[1] == 7 && !ends[1].hit);
  CHECK(abut_body_slide(ground, NULL, ball, poses, moves, 2, &degrees, 1, ends) ==
        ABUT_INVALID_INPUT);

  OK(abut_scene_create(&scene));
  OK(abut_scene_add(scene, "self", mover, poses, NULL, NULL));
  OK(abut_scene_add(scene, "ground", ground, NULL, NULL, NULL));
  OK(abut_scene_slide(scene, selves, ball, poses, moves, 2, &upside_down, 0, ends));
  CHECK(ends[0].hit && ends[0].body == 1 && !ends[0].on_ground && !ends[0].stuck);

  OK(abut_body_moves_into(mover, poses + 1, poses, ground, NULL, NULL, &goes_in));
  CHECK(!goes_in);
  OK(abut_body_moves_into(mover, poses + 1, NULL, ground, NULL, NULL, &goes_in));
  CHECK(goes_in);
  abut_scene_free(scene);
  abut_body_free(mover);
  abut_body_free(ground);
  abut_shape_free(ball);
  abut_shape_free(box);
}

static void fixed_slides(void) {
  const abut_fixed one = ABUT_FIXED_ONE;
  const abut_fixed half[3] = {9 * one, one, 9 * one};
  const abut_fixed move[3] = {one + 1, -5 * one, 0};
  const abut_fixed_pose above = {{0, 3 * one, 0}, {one, 0, 0, 0}};
  const abut_fixed_slide_options walk = {{0, 0, 0}, one / 2, one / 4, 1};
  const abut_fixed_filter others = {UINT64_MAX, 0, 1};
  abut_fixed_shape *ball = NULL, *box = NULL;
  abut_fixed_body* ground = NULL;
  abut_fixed_scene* scene = NULL;
  abut_fixed_slide end;
  OK(abut_fixed_shape_sphere(one, &ball));
  OK(abut_fixed_shape_box(half, &box));
  OK(abut_fixed_body_from_shape(box, &ground));
  OK(abut_fixed_body_slide(ground, NULL, ball, &above, move, 1, &walk, 1, &end));
  CHECK(end.position[0] == one + 1 && end.position[1] > 2 * one && end.position[1] < 2 * one + 200);
  CHECK(end.on_ground && end.normal[1] == one);

  OK(abut_fixed_scene_create(&scene));
  OK(abut_fixed_scene_add(scene, ground, NULL, 0, NULL));
  OK(abut_fixed_scene_slide(scene, NULL, ball, &above, move, 1, NULL, 1, &end));
  CHECK(end.hit);
  OK(abut_fixed_scene_slide(scene, &others, ball, &above, move, 1, NULL, 1, &end));
  CHECK(!end.hit && end.position[1] == -2 * one);
  abut_fixed_scene_free(scene);
  abut_fixed_body_free(ground);
  abut_fixed_shape_free(ball);
  abut_fixed_shape_free(box);
}

int main(int count, char** words) {
  CHECK(count >= 2 && strchr(abut_version(), '.') != NULL);
  structs_keep_their_sizes();
  poses();
  meshes();
  deforming();
  curves();
  curves_as_bodies();
  periodic_scenes();
  shapes_have_their_sizes();
  shape_queries();
  bodies();
  any_two_bodies();
  clouds_and_voxels();
  scenes();
  fields();
  fixed_shapes_have_their_sizes();
  fixed_arithmetic();
  fixed_queries();
  fixed_worlds();
  slides();
  fixed_slides();
  files(words[1]);
  null_is_refused_by_name();
  last_error_belongs_to_its_thread();
  a_long_message_keeps_its_cause();
  if (count > 2) running_out_of_memory_is_a_status();
  return 0;
}
