// Jolt's own header must come before its others.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/EPAPenetrationDepth.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Collision/Shape/TriangleShape.h>
#include <Jolt/Physics/PhysicsSettings.h>

#include <cfloat>
#include <limits>
#include <vector>

#include "convex/engine.hpp"
#include "shape/shape_data.hpp"

namespace abut::bench {
namespace {

using JPH::ConvexShape;
using Created = JPH::Shape::ShapeResult;

float single(double x) { return static_cast<float>(x); }
JPH::Vec3 single(const Vec3& v) { return {single(v.x), single(v.y), single(v.z)}; }

Created polytope_of(const detail::Polytope& polytope) {
  if (polytope.dimension < 2) return {};
  JPH::Array<JPH::Vec3> points;
  for (const Vec3& p : polytope.vertices) points.push_back(single(p));
  if (points.size() == 3)
    return JPH::TriangleShapeSettings(points[0], points[1], points[2]).Create();
  JPH::ConvexHullShapeSettings settings(points, 0);
  // By default the hull may drop points that stand out by a thousandth.
  settings.mHullTolerance = 0;
  return settings.Create();
}

/// With no convex radius, which would round the edges. `axis` gets the shape's own.
Created create(const Shape& shape, Vec3& axis) {
  const Shape::Description& kind = shape.description();
  if (const auto* s = std::get_if<Sphere>(&kind)) {
    return JPH::SphereShapeSettings(single(s->radius)).Create();
  }
  if (const auto* s = std::get_if<Box>(&kind)) {
    return JPH::BoxShapeSettings(single(s->half_extents), 0).Create();
  }
  if (const auto* s = std::get_if<Capsule>(&kind)) {
    axis = s->axis;
    return JPH::CapsuleShapeSettings(single(s->length / 2), single(s->radius)).Create();
  }
  if (const auto* s = std::get_if<Cylinder>(&kind)) {
    axis = s->axis;
    return JPH::CylinderShapeSettings(single(s->height / 2), single(s->radius), 0).Create();
  }
  if (const auto* s = std::get_if<Cone>(&kind)) {
    axis = s->axis;
    return JPH::TaperedCylinderShapeSettings(single(s->height / 2), 0, single(s->radius), 0)
        .Create();
  }
  if (const auto* s = std::get_if<CircleSlab>(&kind)) {
    return JPH::CylinderShapeSettings(single(s->half_thickness), single(s->radius), 0).Create();
  }
  return polytope_of(detail::ShapeData::of(shape).polytope);
}

/// The support functions are made once, though Jolt itself makes them for each query.
struct Body {
  Body(const Shape& given, std::span<const Pose> poses) {
    const Vec3 y = {0, 1, 0};
    Vec3 axis = y;
    const Created created = create(given, axis);
    if (!created.IsValid()) return;
    shape = static_cast<const ConvexShape*>(created.Get().GetPtr());
    const JPH::Vec3 one = JPH::Vec3::sOne();
    core =
        shape->GetSupportFunction(ConvexShape::ESupportMode::ExcludeConvexRadius, buffers[0], one);
    whole =
        shape->GetSupportFunction(ConvexShape::ESupportMode::IncludeConvexRadius, buffers[1], one);
    for (const Pose& own : poses) {
      const Pose pose = axis == y ? own : with_axis(own, y, axis);
      const Quaternion& q = pose.rotation.quaternion();
      const JPH::Quat turn(single(q.x), single(q.y), single(q.z), single(q.w));
      transforms.push_back(
          JPH::Mat44::sRotationTranslation(turn.Normalized(), single(pose.position.vec()))
              .PreTranslated(shape->GetCenterOfMass()));
    }
  }

  JPH::RefConst<ConvexShape> shape;
  ConvexShape::SupportBuffer buffers[2];
  const ConvexShape::Support* core = nullptr;
  const ConvexShape::Support* whole = nullptr;
  std::vector<JPH::Mat44> transforms;
};

/// Jolt's GJK and EPA, called as its convex-against-convex routine calls them.
class JoltEngine final : public Engine {
 public:
  explicit JoltEngine(const Workload& work) : a_(work.a, work.poses_a), b_(work.b, work.poses_b) {}

  [[nodiscard]] bool is_valid() const { return a_.core && b_.core; }

  void distances(Range poses, std::span<double> answers) override {
    for (std::size_t i = poses.begin; i < poses.end; ++i) answers[i] = distance(relative(i));
  }

  void intersections(Range poses, std::span<double> answers) override {
    for (std::size_t i = poses.begin; i < poses.end; ++i) {
      const JPH::Mat44 pose = relative(i);
      JPH::Vec3 axis = first_axis(pose);
      answers[i] = JPH::GJKClosestPoint().Intersects(*a_.whole,
                                                     JPH::TransformedConvexObject(pose, *b_.whole),
                                                     JPH::cDefaultCollisionTolerance, axis);
    }
  }

 private:
  [[nodiscard]] JPH::Mat44 relative(std::size_t i) const {
    return a_.transforms[i].InversedRotationTranslation() * b_.transforms[i];
  }

  static JPH::Vec3 first_axis(const JPH::Mat44& pose) {
    return pose.GetTranslation().IsNearZero() ? JPH::Vec3::sAxisX() : pose.GetTranslation();
  }

  [[nodiscard]] double distance(const JPH::Mat44& pose) const {
    // The first step gives up beyond the radii, so it is given ones that no gap here reaches.
    constexpr float boundless = 1e15F;
    JPH::EPAPenetrationDepth solver;
    JPH::Vec3 axis = first_axis(pose);
    JPH::Vec3 on_a;
    JPH::Vec3 on_b;
    if (solver.GetPenetrationDepthStepGJK(*a_.core, boundless,
                                          JPH::TransformedConvexObject(pose, *b_.core), 0,
                                          JPH::cDefaultCollisionTolerance, axis, on_a, on_b) !=
        JPH::EPAPenetrationDepth::EStatus::Indeterminate) {
      return axis.Length() - a_.core->GetConvexRadius() - b_.core->GetConvexRadius();
    }
    // It fails when the shapes only touch.
    if (!solver.GetPenetrationDepthStepEPA(*a_.whole, JPH::TransformedConvexObject(pose, *b_.whole),
                                           JPH::cDefaultPenetrationTolerance, axis, on_a, on_b)) {
      return 0;
    }
    return -(on_a - on_b).Length();
  }

  Body a_;
  Body b_;
};

}  // namespace

std::unique_ptr<Engine> make_jolt(const Workload& work) {
  JPH::RegisterDefaultAllocator();
  auto engine = std::make_unique<JoltEngine>(work);
  if (!engine->is_valid()) return nullptr;
  return engine;
}

}  // namespace abut::bench
