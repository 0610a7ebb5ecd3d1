// FCL uses assert without including it.
#include <cassert>

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include "common/peer_arrays.hpp"
#include "mesh/contender.hpp"

namespace abut::bench {
namespace {

class Fcl : public Contender {
 public:
  void build(std::size_t which, const Mesh& mesh) override {
    models_[which] = std::make_unique<Model>();
    fill_model<fcl::Triangle>(*models_[which], mesh);
  }

  void set_poses(std::span<const Pose> poses) override {
    poses_.assign(poses.size(), at_rest_);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      poses_[i].linear() = to_eigen(poses[i].rotation);
      poses_[i].translation() = to_eigen(poses[i].position.vec());
    }
  }

  void distances(std::span<double> answers) override {
    const fcl::DistanceRequestd request(true);
    fcl::DistanceResultd result;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      result.clear();
      answers[i] =
          fcl::distance(models_[0].get(), at_rest_, models_[1].get(), poses_[i], request, result);
    }
  }

  void intersections(std::span<double> answers) override {
    const fcl::CollisionRequestd request;
    fcl::CollisionResultd result;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      result.clear();
      answers[i] =
          fcl::collide(models_[0].get(), at_rest_, models_[1].get(), poses_[i], request, result) > 0
              ? 1
              : 0;
    }
  }

 private:
  using Model = fcl::BVHModel<fcl::OBBRSSd>;
  std::array<std::unique_ptr<Model>, 2> models_;
  fcl::Transform3d at_rest_ = fcl::Transform3d::Identity();
  std::vector<fcl::Transform3d> poses_;
};

}  // namespace

std::unique_ptr<Contender> make_fcl() { return std::make_unique<Fcl>(); }

}  // namespace abut::bench
