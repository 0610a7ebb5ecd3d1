#include "convex/fixed_pairs.hpp"

#include <cmath>
#include <stdexcept>

namespace abut::test {
namespace {

struct Converter {
  double factor;

  [[nodiscard]] Fixed64 raw(double x) const { return {std::llround(x * factor * 0x1p32)}; }
  [[nodiscard]] fixed::Vec3 raw(const Vec3& v) const { return {raw(v.x), raw(v.y), raw(v.z)}; }

  fixed::Shape operator()(const Point& /*point*/) const { return fixed::Point{}; }
  fixed::Shape operator()(const Segment& s) const {
    return fixed::Segment{{raw(s.points[0]), raw(s.points[1])}};
  }
  fixed::Shape operator()(const Triangle& s) const {
    return fixed::Triangle{{raw(s.points[0]), raw(s.points[1]), raw(s.points[2])}};
  }
  fixed::Shape operator()(const Hull& s) const {
    fixed::Hull hull;
    for (const Vec3& point : s.points) hull.points.push_back(raw(point));
    return hull;
  }
  fixed::Shape operator()(const Sphere& s) const { return fixed::Sphere{raw(s.radius)}; }
  fixed::Shape operator()(const Box& s) const { return fixed::Box{raw(s.half_extents)}; }
  fixed::Shape operator()(const Capsule& s) const {
    return fixed::Capsule{raw(s.radius), raw(s.length), raw(s.axis)};
  }
  fixed::Shape operator()(const Cylinder& s) const {
    return fixed::Cylinder{raw(s.radius), raw(s.height), raw(s.axis)};
  }
  fixed::Shape operator()(const Cone& s) const {
    return fixed::Cone{raw(s.radius), raw(s.height), raw(s.axis)};
  }
  fixed::Shape operator()(const CircleSlab& s) const {
    return fixed::CircleSlab{raw(s.radius), raw(s.half_thickness)};
  }
  fixed::Shape operator()(const CapsuleSlab& s) const {
    return fixed::CapsuleSlab{raw(s.radius), raw(s.length), raw(s.half_thickness), raw(s.axis)};
  }
  fixed::Shape operator()(const Prism& s) const {
    fixed::Prism prism = {.half_thickness = raw(s.half_thickness)};
    for (const Vec2& point : s.footprint) prism.footprint.push_back({raw(point.x), raw(point.y)});
    return prism;
  }
  fixed::Shape operator()(const auto& /*other*/) const {
    throw std::invalid_argument("there is no such shape in Q32.32");
  }
};

}  // namespace

fixed::Shape to_fixed(const Shape& shape, double factor) {
  return std::visit(Converter{factor}, shape.description());
}

fixed::Pose to_fixed(const Pose& pose, double factor) {
  const Converter convert = {factor};
  const Quaternion& q = pose.rotation.quaternion();
  return {convert.raw(pose.position.vec()), fixed::Quaternion{convert.raw(q.w), convert.raw(q.x),
                                                              convert.raw(q.y), convert.raw(q.z)}};
}

}  // namespace abut::test
