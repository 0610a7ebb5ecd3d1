#include "slide/course.hpp"

#include <algorithm>
#include <string>

#include "convex/fixed_pairs.hpp"

namespace abut::test {
namespace {

fixed::Vec3 raw_vector(const Vec3& v) { return to_fixed(Pose{v}).position; }
Vec3 real_vector(const fixed::Vec3& v) {
  return {v.x.to_double(), v.y.to_double(), v.z.to_double()};
}

}  // namespace

Mover::Mover(const Shape& given, const Pose& at)
    : shape(given), pose(at), fixed_pose(to_fixed(at)) {
  if (!std::holds_alternative<Ellipsoid>(shape.description())) fixed_shape = to_fixed(shape);
}

Course& Course::add(const Body& body, const Pose& pose) {
  if (numbers_ == Numbers::doubles) {
    scene_.add(std::to_string(scene_.ids().size()), body, pose);
  } else if (body.mesh()) {
    fixed_scene_.add(fixed::Mesh(*body.mesh()), to_fixed(pose));
  } else {
    fixed_scene_.add(to_fixed(*body.shape()), to_fixed(pose));
  }
  return *this;
}

Slide Course::slide(Mover& mover, const Vec3& move, const SlideOptions& options) const {
  if (numbers_ == Numbers::doubles) {
    const Slide found = abut::slide(mover.shape, mover.pose, move, scene_, {}, options);
    mover.pose.position = found.position;
    return found;
  }
  fixed::SlideOptions raw = {raw_vector(options.up), {}, Fixed64::from_double(options.step_height)};
  if (options.max_slope) raw.max_slope = Fixed64::from_double(*options.max_slope);
  const fixed::Slide found = fixed::slide(mover.fixed_shape.value(), mover.fixed_pose,
                                          raw_vector(move), fixed_scene_, {}, raw);
  mover.fixed_pose.position = found.position;
  return {real_vector(found.position),
          real_vector(found.normal),
          real_vector(found.ground_normal),
          found.body,
          found.ground_body,
          found.hit,
          found.on_ground,
          found.stuck};
}

bool Course::overlaps(const Mover& mover) const {
  if (numbers_ == Numbers::doubles) {
    return std::ranges::any_of(scene_.ids(), [&](BodyId id) {
      return closer_than(mover.shape, mover.pose, scene_.body(id), scene_.pose(id), 0);
    });
  }
  const fixed::Shape& shape = mover.fixed_shape.value();
  return std::ranges::any_of(fixed_scene_.overlaps(shape, mover.fixed_pose), [&](BodyId id) {
    const fixed::SceneBody met = fixed_scene_.at(id);
    return fixed::proximity(shape, mover.fixed_pose, met.body, met.pose).relation ==
           fixed::Relation::overlapping;
  });
}

}  // namespace abut::test
