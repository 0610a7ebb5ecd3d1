#include <coal/BVH/BVH_model.h>
#include <coal/collision.h>
#include <coal/distance.h>

#include "common/peer_arrays.hpp"
#include "mesh/contender.hpp"

namespace abut::bench {
namespace {

// The functors look the pair's routine up once, and requests and results are reused.
class Coal : public Contender {
 public:
  void build(std::size_t which, const Mesh& mesh) override {
    models_[which] = std::make_unique<Model>();
    fill_model<coal::Triangle>(*models_[which], mesh);
  }

  void set_poses(std::span<const Pose> poses) override {
    poses_.clear();
    for (const Pose& pose : poses)
      poses_.emplace_back(to_eigen(pose.rotation), to_eigen(pose.position.vec()));
  }

  void distances(std::span<double> answers) override {
    const coal::ComputeDistance compute(models_[0].get(), models_[1].get());
    coal::DistanceRequest request;
    request.enable_signed_distance = false;
    coal::DistanceResult result;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      result.clear();
      answers[i] = compute(at_rest_, poses_[i], request, result);
    }
  }

  void intersections(std::span<double> answers) override {
    const coal::ComputeCollision compute(models_[0].get(), models_[1].get());
    coal::CollisionRequest request(coal::NO_REQUEST, 1);
    request.distance_upper_bound = 0;
    coal::CollisionResult result;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      result.clear();
      answers[i] = compute(at_rest_, poses_[i], request, result) > 0 ? 1 : 0;
    }
  }

 private:
  using Model = coal::BVHModel<coal::OBBRSS>;
  std::array<std::unique_ptr<Model>, 2> models_;
  coal::Transform3s at_rest_;
  std::vector<coal::Transform3s> poses_;
};

}  // namespace

std::unique_ptr<Contender> make_coal() { return std::make_unique<Coal>(); }

}  // namespace abut::bench
