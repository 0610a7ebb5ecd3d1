#include "fixed/characters.hpp"

// Jolt's own header must come before its others.
#include <Jolt/Jolt.h>

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "common/jolt_library.hpp"

namespace abut::bench {
namespace {

JPH::ShapeRefC terrain_in_jolt(const test::Terrain& terrain) {
  JPH::VertexList vertices;
  vertices.reserve(terrain.vertices.size());
  for (const Vec3& v : terrain.vertices)
    vertices.emplace_back(single(v.x), single(v.y), single(v.z));
  JPH::IndexedTriangleList facets;
  facets.reserve(terrain.facets.size());
  for (const auto& [a, b, c] : terrain.facets) facets.emplace_back(a, b, c, 0);
  return JPH::MeshShapeSettings(vertices, facets).Create().Get();
}

}  // namespace

struct JoltCharacters::Data : JoltLibrary {
  JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter any_layer;
  JPH::ObjectLayerPairFilter any_pair;
  JPH::TempAllocatorImpl memory{16U << 20};
  JPH::PhysicsSystem system;
  std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
  Gait gait;
};

JoltCharacters::JoltCharacters(const test::Terrain& terrain, const Gait& gait,
                               const std::vector<Vec3>& starts)
    : data_(new Data) {
  data_->gait = gait;
  data_->layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
  data_->system.Init(1, 0, 1, 1, data_->layers, data_->any_layer, data_->any_pair);
  data_->system.GetBodyInterfaceNoLock().CreateAndAddBody(
      {terrain_in_jolt(terrain), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
       JPH::EMotionType::Static, 0},
      JPH::EActivation::DontActivate);
  data_->system.OptimizeBroadPhase();

  const float half = single(gait.height / 2);
  const float radius = single(gait.radius);
  JPH::CharacterVirtualSettings settings;
  if (gait.is_capsule) {
    settings.mShape = new JPH::CapsuleShape(half - radius, radius);
  } else {
    settings.mShape = new JPH::CylinderShape(half, radius);
  }
  settings.mMaxSlopeAngle = single(gait.max_slope);
  settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), half - radius);
  data_->characters.reserve(starts.size());
  for (const Vec3& start : starts) {
    data_->characters.emplace_back(new JPH::CharacterVirtual(
        &settings, JPH::RVec3(single(start)), JPH::Quat::sIdentity(), &data_->system));
  }
}

JoltCharacters::~JoltCharacters() = default;

bool JoltCharacters::move(std::size_t character, const Vec3& velocity) {
  const Gait& gait = data_->gait;
  JPH::CharacterVirtual& walker = *data_->characters[character];
  JPH::CharacterVirtual::ExtendedUpdateSettings settings;
  // abut is not asked to snap down to the floor, so Jolt is spared that too.
  settings.mStickToFloorStepDown = JPH::Vec3::sZero();
  settings.mWalkStairsStepUp = {0, single(gait.step_height), 0};
  walker.SetLinearVelocity(single(velocity));
  walker.ExtendedUpdate(single(gait.time_step), {0, -single(gait.gravity), 0}, settings, {}, {}, {},
                        {}, data_->memory);
  return walker.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
}

Vec3 JoltCharacters::position(std::size_t character) const {
  const JPH::RVec3 at = data_->characters[character]->GetPosition();
  return {at.GetX(), at.GetY(), at.GetZ()};
}

}  // namespace abut::bench
