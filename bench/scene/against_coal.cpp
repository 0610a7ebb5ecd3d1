// A mesh against shapes, and robots' self-clearance.

#include <coal/BVH/BVH_model.h>
#include <coal/distance.h>
#include <coal/shape/geometric_shapes.h>

#include <cstring>
#include <deque>

#include "abut/scene.hpp"
#include "common/comparison.hpp"
#include "common/peer_arrays.hpp"
#include "common/sample_mesh.hpp"
#include "math/checks.hpp"
#include "scene/reports.hpp"
#include "scene/robot.hpp"
#include "support/placing.hpp"

namespace abut::bench {
namespace {

using CoalMesh = coal::BVHModel<coal::OBBRSS>;

std::shared_ptr<CoalMesh> coal_mesh(const Mesh& mesh) {
  auto model = std::make_shared<CoalMesh>();
  fill_model<coal::Triangle>(*model, mesh);
  return model;
}

std::vector<coal::Transform3s> coal_poses(std::span<const Pose> poses) {
  std::vector<coal::Transform3s> converted;
  for (const Pose& pose : poses)
    converted.emplace_back(to_eigen(pose.rotation), to_eigen(pose.position.vec()));
  return converted;
}

// The routine is looked up once, and the request and the result are reused.
class CoalPair {
 public:
  CoalPair(const coal::CollisionGeometry& a, const coal::CollisionGeometry& b) : compute_(&a, &b) {
    request_.enable_signed_distance = false;
  }

  double distance(const coal::Transform3s& a, const coal::Transform3s& b) {
    result_.clear();
    return std::max(compute_(a, b, request_, result_), 0.0);
  }

 private:
  coal::ComputeDistance compute_;
  coal::DistanceRequest request_;
  coal::DistanceResult result_;
};

// Ours, then Coal's.
using Answers = std::array<std::vector<double>, 2>;

double largest_difference(const Answers& answers) {
  double largest = 0;
  for (std::size_t i = 0; i < answers[0].size(); ++i)
    largest = std::max(largest, std::abs(answers[0][i] - answers[1][i]));
  return largest;
}

// Coal's iteration stops at 1e-6.
bool report_difference(double largest) {
  std::printf("Largest difference in distance: %.2g.\n", largest);
  return largest < 1e-5;
}

struct ShapeTwins {
  const char* name;
  Body ours;
  std::shared_ptr<coal::CollisionGeometry> coal;
};

}  // namespace

bool report_mesh_against_shapes() {
  const std::array<ShapeTwins, 3> shapes = {
      {{"box", Body(Box{{0.15, 0.1, 0.05}}), std::make_shared<coal::Box>(0.3, 0.2, 0.1)},
       {"capsule", Body(Capsule{0.05, 0.3, {0, 0, 1}}), std::make_shared<coal::Capsule>(0.05, 0.3)},
       {"cylinder", Body(Cylinder{0.1, 0.3, {0, 0, 1}}),
        std::make_shared<coal::Cylinder>(0.1, 0.3)}}};
  const Body mesh(sample_mesh("bunny00", 0));
  const auto model = coal_mesh(*mesh.mesh());
  const Pose at_rest;
  const coal::Transform3s coal_at_rest;
  Comparison table("bunny00 against a shape, µs", 1e6, {"Coal"});
  test::Random random(1);
  double difference = 0;
  for (const ShapeTwins& shape : shapes) {
    CoalPair pair(*model, *shape.coal);
    for (const double gap : {0.5, 0.05, 0.001, -0.05}) {
      std::vector<Pose> poses(200);
      for (Pose& pose : poses) {
        pose = test::pose_at_gap(
            [&](const Pose& at) { return separation(mesh, at_rest, shape.ours, at).distance; }, gap,
            random);
      }
      const std::vector<coal::Transform3s> converted = coal_poses(poses);
      Answers answers;
      answers.fill(std::vector<double>(poses.size()));
      table.add_row(std::string(shape.name) + ", " + (gap < 0 ? "crossing" : detail::to_text(gap)),
                    poses.size(), [&](std::size_t who) {
                      for (std::size_t i = 0; i < poses.size(); ++i) {
                        answers[who][i] =
                            who == 0 ? separation(mesh, at_rest, shape.ours, poses[i]).distance
                                     : pair.distance(coal_at_rest, converted[i]);
                      }
                    });
      difference = std::max(difference, largest_difference(answers));
    }
  }
  table.print();
  return report_difference(difference);
}

bool report_robots() {
  constexpr std::size_t rows = 1000;
  Comparison table("least self-clearance of 1,000 configurations, ms", 1e3, {"Coal"});
  double difference = 0;
  for (const char* urdf :
       {"ur_description/urdf/ur5_robot.urdf", "panda_description/urdf/panda.urdf"}) {
    const Robot robot = load_robot(urdf, rows);
    const std::size_t links = robot.meshes.size();
    Scene scene;
    std::vector<std::shared_ptr<CoalMesh>> models;
    std::deque<std::tuple<std::size_t, std::size_t, CoalPair>> pairs;
    for (std::size_t link = 0; link < links; ++link) {
      scene.add(std::to_string(link), Body(robot.meshes[link]));
      if (link > 0) scene.exclude(link - 1, link);
      models.push_back(coal_mesh(robot.meshes[link]));
      for (std::size_t other = 0; other + 1 < link; ++other)
        pairs.emplace_back(other, link, CoalPair(*models[other], *models[link]));
    }
    const std::vector<coal::Transform3s> converted = coal_poses(robot.poses);
    Answers answers;
    table.add_row(std::strrchr(urdf, '/') + 1, 1, [&](std::size_t who) {
      answers[who].assign(rows, 1e9);
      if (who == 0) {
        std::ranges::transform(scene.nearest_pairs(scene.ids(), robot.poses, {1}),
                               answers[0].begin(),
                               [](const auto& nearest) { return nearest->separation.clearance; });
      }
      for (std::size_t row = 0; row < rows && who == 1; ++row) {
        for (auto& [a, b, pair] : pairs)
          answers[1][row] = std::min(answers[1][row], pair.distance(converted[row * links + a],
                                                                    converted[row * links + b]));
      }
    });
    std::fprintf(stderr, "%s: %td configurations collide\n", urdf,
                 std::ranges::count(answers[0], 0.0));
    difference = std::max(difference, largest_difference(answers));
  }
  table.print();
  return report_difference(difference);
}

}  // namespace abut::bench
