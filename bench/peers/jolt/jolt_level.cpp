// A level as bodies in Jolt's physics system, used without its locks.
#include "jolt_shapes.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "../denormals.hpp"

namespace bench {
namespace {

JPH::Quat to_jolt_quat(const collidra::quat<float>& q) {
  return JPH::Quat(q.x, q.y, q.z, q.w).Normalized();
}

struct jolt_level {
  JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter any_tree;
  JPH::ObjectLayerPairFilter any_pair;
  JPH::PhysicsSystem system;
  std::vector<JPH::BodyID> ids;

  jolt_level(const level& input, const std::vector<JPH::ShapeRefC>& shapes) {
    system.Init(static_cast<JPH::uint>(input.instances.size()), 0, 1024, 1024, layers, any_tree,
                any_pair);
    JPH::BodyInterface& bodies = system.GetBodyInterfaceNoLock();
    for (const auto& [prop, where, scale] : input.instances) {
      const JPH::BodyCreationSettings settings(
          new JPH::ScaledShape(shapes[prop], to_jolt(scale)), to_jolt(where.position),
          to_jolt_quat(where.rotation), JPH::EMotionType::Static, 0);
      ids.push_back(bodies.CreateBody(settings)->GetID());
    }
    std::vector<JPH::BodyID> batch = ids;
    const auto count = static_cast<int>(batch.size());
    bodies.AddBodiesFinalize(batch.data(), count, bodies.AddBodiesPrepare(batch.data(), count),
                             JPH::EActivation::DontActivate);
    system.OptimizeBroadPhase();
  }
};

job level_rays(const std::shared_ptr<jolt_level>& world, const level& input) {
  const auto ask = [world](const ray& query) {
    // An endless ray is cut beyond the level, by a power of two so that its aim stays exact.
    const float reach = std::min(query.max_t, 8192.F);
    JPH::RayCastResult hit;
    const bool is_hit = world->system.GetNarrowPhaseQueryNoLock().CastRay(
        {to_jolt(query.origin), to_jolt(query.direction) * reach}, hit);
    return is_hit ? hit.mFraction * reach : no_hit;
  };
  return query_job(input.rays, ask, ask);
}

job level_sweeps(const std::shared_ptr<jolt_level>& world, const level& input) {
  const auto& first = std::get<capsule>(input.sweeps[0].body);
  const JPH::ShapeRefC convex = new JPH::CapsuleShape(length(first.b - first.a) / 2, first.radius);
  const auto casts = converted(input.sweeps, [&](const shape_query& query) {
    const auto& body = std::get<capsule>(query.body);
    return JPH::RShapeCast::sFromWorldTransform(
        convex, JPH::Vec3::sOne(), JPH::Mat44::sTranslation(to_jolt((body.a + body.b) * 0.5F)),
        to_jolt(query.motion));
  });
  const auto ask = [world, convex, settings = jolt_cast_settings()](const JPH::RShapeCast& cast) {
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> hits;
    world->system.GetNarrowPhaseQueryNoLock().CastShape(
        cast, settings, cast.mCenterOfMassStart.GetTranslation(), hits);
    return hits.HadHit() ? hits.mHit.mFraction : no_hit;
  };
  return query_job(casts, ask, ask);
}

/// A move only widens Jolt's boxes. Its physics step rebuilds the tree, which is off the clock.
job level_moves(const std::shared_ptr<jolt_level>& world, const level& input) {
  struct body_move {
    JPH::Vec3 position;
    JPH::Quat rotation;
    JPH::BodyID id;
  };
  const auto prepare = [world](const std::vector<instance_move>& moves) {
    world->system.OptimizeBroadPhase();
    return converted(moves, [&](const instance_move& move) {
      return body_move{to_jolt(move.where.position), to_jolt_quat(move.where.rotation),
                       world->ids[move.instance]};
    });
  };
  const auto play = [world](const std::vector<body_move>& moves, bool is_checked) {
    JPH::BodyInterface& bodies = world->system.GetBodyInterfaceNoLock();
    for (const auto& [position, rotation, id] : moves)
      bodies.SetPositionAndRotation(id, position, rotation, JPH::EActivation::DontActivate);
    if (!is_checked) return std::vector<answer>();
    return converted(world->ids,
                     [&](JPH::BodyID id) { return answer(bodies.GetPosition(id).GetX()); });
  };
  return motion_job(input, prepare, play);
}

}  // namespace

job jolt_on_level(const level& input) {
  // Making the shapes starts Jolt, so it comes first.
  const auto shapes = converted(input.props, jolt_shape_of);
  const auto world = std::make_shared<jolt_level>(input, shapes);
  return flushing_denormals(input.question == level_question::rays     ? level_rays(world, input)
                            : input.question == level_question::sweeps ? level_sweeps(world, input)
                                                                       : level_moves(world, input));
}

}  // namespace bench
