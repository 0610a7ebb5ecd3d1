#include "convex/engine.hpp"

#include "abut/proximity.hpp"
#include "math/vec.hpp"

namespace abut::bench {
namespace {

class AbutEngine final : public Engine {
 public:
  explicit AbutEngine(const Workload& work) : work_(work) {}

  void distances(Range poses, std::span<double> answers) override {
    for (std::size_t i = poses.begin; i < poses.end; ++i) {
      answers[i] = proximity(work_.a, work_.poses_a[i], work_.b, work_.poses_b[i]).distance;
    }
  }

  void intersections(Range poses, std::span<double> answers) override {
    for (std::size_t i = poses.begin; i < poses.end; ++i) {
      answers[i] = intersects(work_.a, work_.poses_a[i], work_.b, work_.poses_b[i]);
    }
  }

 private:
  Workload work_;
};

}  // namespace

std::unique_ptr<Engine> make_abut(const Workload& work) {
  return std::make_unique<AbutEngine>(work);
}

Pose with_axis(const Pose& pose, const Vec3& from, const Vec3& to) {
  using namespace detail;
  // A half turn about the bisector swaps the two.
  const Vec3 sum = from + normalized(to);
  const Vec3 pivot = max_abs(sum) > 0 ? sum : perpendicular(from);
  return compose(pose, {.rotation = {0, pivot.x, pivot.y, pivot.z}});
}

}  // namespace abut::bench
