#include "same_bits/workloads.hpp"

#include <string>

#include "abut/robot.hpp"
#include "abut/scenarios.hpp"
#include "convex/fixed_pairs.hpp"
#include "same_bits/inputs.hpp"

namespace abut::test {
namespace {

constexpr int kinds = 12;

void add_probes(const Mesh& mesh, Inputs& inputs, Threads threads, Workload& work) {
  std::vector<Vec3> points(8);
  for (Vec3& point : points) point = inputs.point(4);
  std::vector<Ray> rays(8);
  for (Ray& ray : rays) ray = {inputs.point(2), inputs.direction()};
  work.emplace_back([=, body = Body(mesh), pose = inputs.pose(1)](Digest& digest) {
    digest.add(mesh.bounds(), mesh.area(), find_bodies(mesh, threads).facet_body,
               closest_surface_point_batch(body, pose, points, threads),
               cast_ray_batch(mesh, pose, rays, max_coordinate, threads));
  });
}

// Large enough for the tree to be built on several threads.
void add_large_mesh(Threads threads, Workload& work) {
  Inputs inputs(7, 0, false);
  const Mesh ball = tessellate(Sphere{1}, 160).moved(inputs.pose(1), threads);
  work.emplace_back([=, poses = inputs.poses(8, 12)](Digest& digest) {
    digest.add(distance_batch(ball, poses, ball, std::vector<Pose>(1), threads));
  });
}

}  // namespace

Workload mesh_queries(Threads threads) {
  Workload work;
  add_large_mesh(threads, work);
  for (Inputs& inputs : all_styles(100)) {
    const std::vector<Mesh> meshes = inputs.meshes(threads);
    Scene scene;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      work.emplace_back([threads, a = meshes[i], at_a = inputs.poses(6, 1),
                         b = meshes[(i + 1) % meshes.size()],
                         at_b = inputs.poses(6, 6)](Digest& digest) {
        digest.add(distance_batch(a, at_a, b, at_b, threads),
                   intersects_batch(a, at_a, b, at_b, threads));
        MeshWarmStart warm;
        for (const Pose& pose : at_a) digest.add(distance(a, pose, b, at_b[0], warm));
      });
      add_probes(meshes[i], inputs, threads, work);
      scene.add("mesh " + std::to_string(i), Body(meshes[i]), inputs.pose(7));
      const Body shape(inputs.shape(static_cast<int>(i) + 5));
      scene.add("shape " + std::to_string(i), shape, inputs.pose(7));
    }
    work.emplace_back([=, limit = inputs.length(2, 2)](Digest& digest) {
      digest.add(scene.pairs_within(limit, threads), scene.nearest_pair(threads));
    });
    work.emplace_back([a = inputs.curve(), b = inputs.curve(),
                       shift = Vec2{inputs.length(4, 6), inputs.length(0, 2)}](Digest& digest) {
      digest.add(distance(a, b), distance(a, {}, b, Pose2(shift, 0.7)));
    });
  }
  return work;
}

Workload convex_queries(Threads threads) {
  Workload work;
  for (Inputs& inputs : all_styles(200)) {
    for (int pair = 0; pair < kinds * kinds; ++pair) {
      work.emplace_back([threads, a = inputs.shape(pair / kinds), at_a = inputs.poses(3, 2),
                         b = inputs.shape(pair % kinds), at_b = inputs.poses(3, 3),
                         line = Line{inputs.point(2), inputs.direction()}](Digest& digest) {
        const std::vector<Proximity> found = proximity_batch(a, at_a, b, at_b, threads);
        digest.add(found, manifold(a, at_a[0], b, at_b[0], found[0]), bounds(a, at_a[0]),
                   gjk_signed_distance(a, at_a[0], b, at_b[0], {.max_iterations = 16}),
                   crossing(line, a, at_a[0]));
        // Within rounding of contact, where the exact stage decides.
        const Pose a_touching = compose({found[0].half_axis}, at_a[0]);
        const Pose b_touching = compose(inverse({found[0].half_axis}), at_b[0]);
        digest.add(proximity(a, a_touching, b, b_touching));
      });
    }
  }
  return work;
}

Workload fixed_contacts(Threads /*threads*/) {
  Workload work;
  for (Inputs inputs : {Inputs(300, 0, false), Inputs(301, 0, true), Inputs(302, -29, true),
                        Inputs(303, 30, false)}) {
    for (int pair = 0; pair < kinds * kinds; ++pair) {
      work.emplace_back([a = to_fixed(inputs.shape(pair / kinds)), at_a = to_fixed(inputs.pose(1)),
                         b = to_fixed(inputs.shape(pair % kinds)), at_b = to_fixed(inputs.pose(2))](
                            Digest& digest) { digest.add(fixed::manifold(a, at_a, b, at_b)); });
    }
  }
  return work;
}

Workload fixed_upright(Threads /*threads*/) {
  Workload work;
  for (Inputs inputs : {Inputs(310, 0, false), Inputs(311, 0, true), Inputs(312, 14, false)}) {
    const auto shape = [&](int kind) {
      Shape::Description drawn = inputs.shape(kind).description();
      std::visit(
          [](auto& one) {
            if constexpr (requires { one.axis; }) one.axis = std::decay_t<decltype(one)>().axis;
          },
          drawn);
      return to_fixed(Shape(drawn));
    };
    const auto pose = [&] {
      const fixed::Pose drawn = to_fixed(inputs.pose(3));
      return fixed::Pose{drawn.position, fixed::Rotation::from_yaw(drawn.rotation.quaternion().y)};
    };
    for (int pair = 0; pair < kinds * kinds; ++pair) {
      const std::array shapes = {shape(pair / kinds), shape(pair % kinds)};
      work.emplace_back([shapes, poses = std::array{pose(), pose()}](Digest& digest) {
        const fixed::Proximity found = fixed::proximity(shapes[0], poses[0], shapes[1], poses[1]);
        digest.add(found.relation, found.distance.raw, found.normal, found.anchor_a,
                   found.anchor_b);
      });
    }
  }
  return work;
}

Workload overlaps(Threads threads) {
  Workload work;
  for (Inputs& inputs : all_styles(600)) {
    const std::vector<Mesh> meshes = inputs.meshes(threads);
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      const Body shape = inputs.shape(static_cast<int>(i) + 5);
      work.emplace_back([a = meshes[i], at_a = inputs.pose(1),
                         b = i == 3 ? shape : Body(meshes[i + 1]),
                         at_b = inputs.pose(2)](Digest& digest) {
        const Proximity exit = shortest_exit(a, at_a, b, at_b, {.most_steps = 8});
        digest.add(overlap(a, at_a, b, at_b, {.most_cells = 60}), exit, exit.error_bound);
      });
    }
  }
  return work;
}

Workload sweeps(Threads threads) {
  Workload work;
  for (Inputs& inputs : all_styles(400)) {
    std::vector<Body> bodies;
    for (const Mesh& mesh : inputs.meshes(threads)) bodies.emplace_back(mesh);
    for (int kind = 0; kind < kinds; ++kind) bodies.emplace_back(inputs.shape(kind));
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      work.emplace_back([a = bodies[i], move_a = Motion{inputs.pose(12), inputs.pose(1)},
                         b = bodies[(5 * i + 2) % bodies.size()],
                         move_b = Motion{inputs.pose(12), inputs.pose(3)}](Digest& digest) {
        const FirstContact found = first_contact(a, move_a, b, move_b, {.max_steps = 2000});
        digest.add(found, pose_at(move_a, found.time));
      });
    }
  }
  return work;
}

Workload deformations(Threads threads) {
  Workload work;
  for (Inputs& inputs : all_styles(450)) {
    std::vector<FourPoints> rows(41);
    for (FourPoints& row : rows)
      row = {inputs.point(2), inputs.point(2), inputs.point(2), inputs.point(2)};
    work.emplace_back([=](Digest& digest) {
      const auto starts = std::span(rows).first(40);
      const auto ends = std::span(rows).last(40);
      for (const auto batch : {vertex_face_contact_batch, edge_edge_contact_batch}) {
        for (const ContactTime& contact : batch(starts, ends, threads))
          digest.add(contact.found, contact.time);
      }
    });
    const Mesh ball = inputs.meshes(threads)[0];
    std::vector<Vec3> end(ball.vertices().begin(), ball.vertices().end());
    end[3] = inputs.point(8);
    end[7] = inputs.point(8);
    work.emplace_back([=, point = inputs.point(2)](Digest& digest) {
      const SafeStep step = safe_step(ball, end, {}, {.threads = threads});
      const Mesh dented = ball.with_vertices(end, threads);
      digest.add(step.time, step.facet_a, step.facet_b, closest_surface_point(dented, {}, point));
      for (const FacetPair& pair : self_intersections(dented, threads))
        digest.add(pair[0], pair[1]);
    });
  }
  return work;
}

Workload robots(Threads threads) {
  Inputs inputs(500, 0, false);
  robot::Description arm;
  Scene scene;
  for (const Mesh& mesh : inputs.meshes(threads)) {
    const std::string name = std::to_string(arm.links.size());
    const std::string parent = arm.links.empty() ? "" : arm.links.back().name;
    const robot::Joint joint = {name, robot::JointType::revolute, inputs.pose(16),
                                inputs.direction()};
    arm.links.push_back({name, parent, joint, {{mesh, inputs.pose(2)}}});
    const Pose pose = inputs.pose(32);
    scene.add(name, inputs.shape(4 + static_cast<int>(arm.links.size())), pose);
  }
  std::vector<Vec3> points(40);
  for (Vec3& point : points) point = inputs.point(40);
  std::vector<double> rows(8 * arm.links.size());
  for (double& value : rows) value = inputs.length(0, 8);
  scene.add("cloud", PointCloud(points, 0.125), inputs.pose(1));
  const robot::Obstacles among(scene);
  return {[=, model = robot::Robot(arm).with_default_pairs()](Digest& digest) {
    const std::vector<bool> verdicts = model.collides_batch(rows, among, threads);
    const std::size_t width = model.joint_names().size();
    for (std::size_t i = 0; i + 1 < verdicts.size(); ++i) {
      if (verdicts[i]) continue;
      const auto move = std::span(rows).subspan(i * width, 2 * width);
      const robot::PathCheck check = model.check_path(move, among, {}, threads);
      const robot::Pairs near = model.pairs_within(move.first(width), among, 2, threads);
      digest.add(i, check.outcome, check.time, check.steps, near.gradients,
                 model.link_poses(move.first(width)));
    }
  }};
}

Workload simulations(Threads threads) {
  Workload work;
  for (const char* name : {"drop", "sphere-hull-pit", "chain", "hull-hull"}) {
    work.emplace_back([threads, start = sim::make_scenario(name, {.bodies = 30})](Digest& digest) {
      sim::World world = start;
      for (int step = 0; step < 120; ++step) {
        world.step(threads);
        digest.add(world.hash(), world.energy(), world.events(), world.contacts());
      }
    });
  }
  return work;
}

}  // namespace abut::test
