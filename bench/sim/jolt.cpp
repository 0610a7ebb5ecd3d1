#include "sim/jolt.hpp"

// Jolt's own header must come before its others.
#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <map>
#include <stdexcept>
#include <vector>

#include "common/jolt_library.hpp"

namespace abut::bench {
namespace {

JPH::ShapeRefC shape_in_jolt(const Shape::Description& shape, float convex_radius) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    return new JPH::SphereShape(single(sphere->radius));
  }
  if (const auto* box = std::get_if<Box>(&shape)) {
    return new JPH::BoxShape(single(box->half_extents), convex_radius);
  }
  JPH::Array<JPH::Vec3> points;
  for (const Vec3& point : std::get<Hull>(shape).points) points.push_back(single(point));
  return JPH::ConvexHullShapeSettings(points, convex_radius).Create().Get();
}

// Layer 0 is static and layer 1 moves. Jolt never starts a search from a static body.
constexpr JPH::uint layer_count = 2;

}  // namespace

struct JoltWorld::Data : JoltLibrary {
  JPH::BroadPhaseLayerInterfaceTable layers{layer_count, layer_count};
  JPH::ObjectVsBroadPhaseLayerFilter any_layer;
  JPH::ObjectLayerPairFilter any_pair;
  JPH::TempAllocatorImpl memory{256U << 20};
  JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system;
  std::vector<JPH::BodyID> bodies;
  float time_step = 0;
};

JoltWorld::JoltWorld(const sim::World& world, float convex_radius) : data_(new Data) {
  const auto count = static_cast<JPH::uint>(world.ids().size());
  data_->layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
  data_->layers.MapObjectToBroadPhaseLayer(1, JPH::BroadPhaseLayer(1));
  data_->system.Init(count, 0, 32 * count, 8 * count, data_->layers, data_->any_layer,
                     data_->any_pair);
  data_->system.SetGravity(single(world.settings().gravity));
  data_->time_step = single(world.settings().time_step);
  std::map<const Shape::Description*, JPH::ShapeRefC> shapes;
  for (const BodyId id : world.ids()) {
    const Shape::Description& description = world.body(id).shape()->description();
    JPH::ShapeRefC& shape = shapes[&description];
    if (shape == nullptr) shape = shape_in_jolt(description, convex_radius);
    const sim::Properties properties = world.properties(id);
    const bool moves = properties.motion != sim::Motion::fixed;
    const Pose pose = world.pose(id);
    const Quaternion& q = pose.rotation.quaternion();
    JPH::BodyCreationSettings body(
        shape, JPH::RVec3(single(pose.position.vec())),
        JPH::Quat(single(q.x), single(q.y), single(q.z), single(q.w)).Normalized(),
        moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, moves ? 1 : 0);
    using enum JPH::EAllowedDOFs;
    body.mAllowedDOFs = TranslationX | TranslationY | TranslationZ;
    body.mAllowSleeping = false;
    body.mLinearDamping = 0;
    body.mFriction = single(properties.material.friction);
    body.mRestitution = single(properties.material.restitution);
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = single(properties.mass);
    data_->bodies.push_back(
        data_->system.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::Activate));
  }
  data_->system.OptimizeBroadPhase();
}

JoltWorld::~JoltWorld() = default;

void JoltWorld::step() {
  if (data_->system.Update(data_->time_step, 1, &data_->memory, &data_->jobs) !=
      JPH::EPhysicsUpdateError::None) {
    throw std::runtime_error("Jolt ran out of room for contacts");
  }
}

Vec3 JoltWorld::position(BodyId id) const {
  const JPH::RVec3 at = data_->system.GetBodyInterfaceNoLock().GetPosition(data_->bodies[id]);
  return {at.GetX(), at.GetY(), at.GetZ()};
}

}  // namespace abut::bench
