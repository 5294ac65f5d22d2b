// Jolt's `CharacterVirtual` with its default settings, in a world of one static mesh and no locks
// to contend for.
#include "jolt_walks.hpp"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <memory>

#include "../denormals.hpp"

namespace bench {
namespace {

class jolt_walker {
public:
  explicit jolt_walker(const JPH::Shape* mesh) {
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    system_.Init(1, 0, 1, 1, layers_, every_layer_, every_pair_);
    system_.GetBodyInterface().CreateAndAddBody(
        {mesh, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
        JPH::EActivation::DontActivate);
    system_.OptimizeBroadPhase();

    // With its padding it is as large as ours is with its skin.
    JPH::CharacterVirtualSettings settings;
    const float radius = recorded_walk::radius * (1 + 1.0F / 128) - settings.mCharacterPadding;
    settings.mShape =
        new JPH::CapsuleShape(recorded_walk::height / 2 - recorded_walk::radius, radius);
    settings.mShapeOffset = {0, recorded_walk::height / 2 - settings.mCharacterPadding, 0};
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -recorded_walk::radius);
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(45);
    character_ =
        new JPH::CharacterVirtual(&settings, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), &system_);
    update_.mWalkStairsStepUp = {0, recorded_walk::step_height, 0};
    update_.mStickToFloorStepDown = {0, -recorded_walk::step_height, 0};
  }

  point make(const recorded_walk::tick& tick) {
    character_->SetPosition(to_jolt(tick.foot));
    character_->SetLinearVelocity(to_jolt(tick.velocity));
    character_->ExtendedUpdate(recorded_walk::seconds, {0, -9.81F, 0}, update_, {}, {}, {}, {},
                               scratch_);
    const JPH::Vec3 end = character_->GetPosition();
    return point{end.GetX(), end.GetY(), end.GetZ()} - tick.foot;
  }

private:
  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter every_layer_;
  JPH::ObjectLayerPairFilter every_pair_;
  JPH::PhysicsSystem system_;
  JPH::TempAllocatorImpl scratch_{1 << 22};
  JPH::Ref<JPH::CharacterVirtual> character_;
  JPH::CharacterVirtual::ExtendedUpdateSettings update_;
};

}  // namespace

job jolt_walk(const JPH::Shape* mesh, const recorded_walk& walk, tick_figure figure) {
  const auto walker = std::make_shared<jolt_walker>(mesh);
  job work;
  with_denormals_flushed([&] {
    work = walk_job(walk, figure,
                    [walker](const recorded_walk::tick& tick) { return walker->make(tick); });
  });
  return flushing_denormals(work);
}

}  // namespace bench
