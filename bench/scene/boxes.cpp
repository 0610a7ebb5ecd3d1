// All overlapping pairs of moving boxes. A frame's time covers taking the new boxes and listing the
// pairs.

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>
#include <coal/shape/geometric_shapes.h>

#include <deque>
#include <functional>

#include "abut/scene.hpp"
#include "common/comparison.hpp"
#include "common/peer_arrays.hpp"
#include "math/bounds.hpp"
#include "scene/cgal_boxes.hpp"
#include "scene/reports.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using namespace detail;

using Frame = std::vector<Bounds>;

// Boxes with sides from 0.5 to 1.5, dense enough for one pair a box. They go there and back, so the
// frames can be played again without a jump.
std::vector<Frame> make_frames(std::size_t count, double speed) {
  constexpr std::array steps = {0, 1, 2, 3, 4, 3, 2, 1};
  test::Random random(1);
  std::vector<Frame> frames(steps.size());
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 start = random.point(std::cbrt(4.0 * static_cast<double>(count)) / 2);
    const Vec3 size = Vec3{1, 1, 1} + random.point(0.5);
    const Vec3 velocity = speed * random.direction();
    for (std::size_t f = 0; f < steps.size(); ++f)
      frames[f].push_back({start + steps[f] * velocity, start + steps[f] * velocity + size});
  }
  return frames;
}

class CoalTree : coal::CollisionCallBackBase {
 public:
  explicit CoalTree(const Frame& first) {
    std::vector<coal::CollisionObject*> pointers;
    for (const Bounds& box : first) {
      pointers.push_back(&objects_.emplace_back(std::make_shared<coal::Box>(1, 1, 1)));
      pointers.back()->getAABB() = {to_eigen(box.min), to_eigen(box.max)};
    }
    manager_.registerObjects(pointers);
    manager_.setup();
  }

  std::size_t count_pairs(const Frame& frame) {
    for (std::size_t i = 0; i < frame.size(); ++i)
      objects_[i].getAABB() = {to_eigen(frame[i].min), to_eigen(frame[i].max)};
    manager_.update();
    count_ = 0;
    manager_.collide(this);
    return count_;
  }

 private:
  bool collide(coal::CollisionObject* /*a*/, coal::CollisionObject* /*b*/) override {
    ++count_;
    return false;
  }

  std::deque<coal::CollisionObject> objects_;
  coal::DynamicAABBTreeCollisionManager manager_;
  std::size_t count_ = 0;
};

// Its list holds stale and padded pairs too, so they are tested once more.
class BulletTree {
 public:
  explicit BulletTree(const Frame& first) : numbers_(first.size()) {
    tree_.m_deferedcollide = true;
    for (std::size_t i = 0; i < first.size(); ++i) {
      numbers_[i] = i;
      proxies_.push_back(tree_.createProxy(vector(first[i].min), vector(first[i].max),
                                           BOX_SHAPE_PROXYTYPE, &numbers_[i], 1, 1, &dispatcher_));
    }
    tree_.optimize();
  }

  std::size_t count_pairs(const Frame& frame) {
    for (std::size_t i = 0; i < frame.size(); ++i)
      tree_.setAabb(proxies_[i], vector(frame[i].min), vector(frame[i].max), &dispatcher_);
    tree_.calculateOverlappingPairs(&dispatcher_);
    const auto box = [&](const btBroadphaseProxy* proxy) {
      return frame[*static_cast<std::size_t*>(proxy->m_clientObject)];
    };
    const btBroadphasePairArray& pairs = tree_.getOverlappingPairCache()->getOverlappingPairArray();
    std::size_t count = 0;
    for (int i = 0; i < pairs.size(); ++i)
      count += overlap(box(pairs[i].m_pProxy0), box(pairs[i].m_pProxy1)) ? 1 : 0;
    return count;
  }

 private:
  static btVector3 vector(const Vec3& v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
  }

  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase tree_;
  std::vector<std::size_t> numbers_;
  std::vector<btBroadphaseProxy*> proxies_;
};

// CGAL's default of 10 is several times slower.
std::ptrdiff_t best_cgal_cutoff(const Frame& frame) {
  return std::ranges::min(std::array{100, 300, 1000, 3000}, {}, [&](int cutoff) {
    return least_seconds(2, 0, [&] { count_with_cgal(frame, cutoff); });
  });
}

}  // namespace

bool report_moving_boxes() {
  Comparison table("moving boxes, ms a frame", 1e3, {"Coal", "Bullet", "CGAL"});
  std::array<bool, 4> agrees = {true, true, true, true};
  for (const std::size_t count : {10'000, 100'000}) {
    for (const double speed : {0.01, 0.5}) {
      const std::vector<Frame> frames = make_frames(count, speed);
      CoalTree coal(frames.back());
      BulletTree bullet(frames.back());
      const std::ptrdiff_t cutoff = best_cgal_cutoff(frames[0]);
      const std::array<std::function<std::size_t(const Frame&)>, 4> contenders = {
          [](const Frame& frame) { return overlapping_pairs(frame).size(); },
          [&](const Frame& frame) { return coal.count_pairs(frame); },
          [&](const Frame& frame) { return bullet.count_pairs(frame); },
          [&](const Frame& frame) { return count_with_cgal(frame, cutoff); }};
      std::array<std::size_t, 4> totals = {};
      table.add_row(std::to_string(count) + (speed < 0.1 ? ", slow" : ", fast"), frames.size(),
                    [&](std::size_t i) {
                      totals[i] = 0;
                      for (const Frame& frame : frames) totals[i] += contenders[i](frame);
                    });
      for (std::size_t i = 0; i < totals.size(); ++i)
        agrees[i] = agrees[i] && totals[i] == totals[0];
    }
  }
  table.print();
  const auto word = [&](std::size_t i) { return agrees[i] ? "yes" : "no"; };
  std::printf("The same number of pairs: Coal %s, Bullet %s, CGAL %s.\n", word(1), word(2),
              word(3));
  return agrees[3];
}

}  // namespace abut::bench
