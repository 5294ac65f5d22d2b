#include "jolt_pairs.hpp"

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/PhysicsSettings.h>

#include <cmath>
#include <stdexcept>

#include "../denormals.hpp"
#include "jolt_shapes.hpp"

namespace bench {
namespace {

JPH::ShapeRefC created(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult made = settings.Create();
  if (made.HasError()) throw std::runtime_error(std::string("Jolt: ") + made.GetError().c_str());
  return made.Get();
}

/// With no convex radius, which would round its edges.
JPH::ShapeRefC solid_of(solid_kind kind, const solid_form& form) {
  switch (kind) {
    case solid_kind::spheres: return new JPH::SphereShape(form.half.x);
    case solid_kind::capsules: return new JPH::CapsuleShape(form.half.y, form.half.x);
    case solid_kind::boxes: return new JPH::BoxShape(to_jolt(form.half), 0);
    case solid_kind::cylinders: return new JPH::CylinderShape(form.half.y, form.half.x, 0);
    case solid_kind::cones:
      return created(JPH::TaperedCylinderShapeSettings(form.half.y, 0, form.half.x, 0));
    case solid_kind::hulls: break;
  }
  const std::vector<JPH::Vec3> points = converted(form.points, to_jolt);
  return created(JPH::ConvexHullShapeSettings(points.data(), static_cast<int>(points.size()), 0));
}

/// Jolt places a shape by the matrix of its centre of mass, which is made off the clock.
struct jolt_pair {
  const JPH::ConvexShape *target, *moved;
  JPH::Mat44 target_pose, moved_pose;
  JPH::Vec3 start, motion;

  JPH::Mat44 to_target() const { return target_pose.InversedRotationTranslation(); }
};

/// A shape's support function without its radius, as Jolt's own collisions use it.
struct jolt_core {
  explicit jolt_core(const JPH::ConvexShape& solid)
      : support(*solid.GetSupportFunction(JPH::ConvexShape::ESupportMode::ExcludeConvexRadius,
                                          buffer, JPH::Vec3::sOne())) {}

  JPH::ConvexShape::SupportBuffer buffer;
  const JPH::ConvexShape::Support& support;
};

template <class Other>
double distance_to(const jolt_pair& pair, const Other& other, JPH::Vec3 axis) {
  const jolt_core target(*pair.target);
  JPH::Vec3 on_target, on_other;
  const float squared = JPH::GJKClosestPoint().GetClosestPoints(
      target.support, other, JPH::cDefaultCollisionTolerance, JPH::cLargeFloat, axis, on_target,
      on_other);
  JPH::Vec3 in_world[] = {pair.target_pose * on_target, pair.target_pose * on_other};
  benchmark::DoNotOptimize(in_world);
  return std::sqrt(squared) - target.support.GetConvexRadius();
}

double pair_distance(const jolt_pair& pair) {
  const JPH::Mat44 relative = pair.to_target() * pair.moved_pose;
  const jolt_core moved(*pair.moved);
  return distance_to(pair, JPH::TransformedConvexObject(relative, moved.support),
                     relative.GetTranslation()) -
         moved.support.GetConvexRadius();
}

double point_distance(const jolt_pair& pair) {
  const JPH::Vec3 local = pair.to_target() * pair.start;
  return std::max(0.0, distance_to(pair, JPH::PointConvexSupport{local}, local));
}

double pair_overlap(const jolt_pair& pair) {
  const JPH::Mat44 relative = pair.to_target() * pair.moved_pose;
  const jolt_core target(*pair.target), moved(*pair.moved);
  JPH::Vec3 axis = relative.GetTranslation();
  const JPH::TransformedConvexObject placed(relative, moved.support);
  const float radius = target.support.GetConvexRadius() + moved.support.GetConvexRadius();
  JPH::GJKClosestPoint search;
  if (radius == 0)
    return search.Intersects(target.support, placed, JPH::cDefaultCollisionTolerance, axis);
  JPH::Vec3 on_target, on_moved;
  return search.GetClosestPoints(target.support, placed, JPH::cDefaultCollisionTolerance,
                                 radius * radius, axis, on_target, on_moved) <= radius * radius;
}

double point_inside(const jolt_pair& pair) {
  JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> found;
  pair.target->CollidePoint(pair.to_target() * pair.start, {}, found);
  return found.HadHit();
}

double ray_time(const jolt_pair& pair) {
  const JPH::RayCast local = JPH::RayCast{pair.start, pair.motion}.Transformed(pair.to_target());
  JPH::RayCastResult hit;
  return pair.target->CastRay(local, {}, hit) ? hit.mFraction : no_hit;
}

/// Takes the depth of a contact, and makes a manifold of one that comes with faces.
struct depth_collector final : JPH::CollideShapeCollector {
  bool makes_manifold = false;
  double depth = -no_hit;

  void AddHit(const JPH::CollideShapeResult& hit) override {
    depth = hit.mPenetrationDepth;
    if (!makes_manifold) return;
    const JPH::Vec3 normal = hit.mPenetrationAxis.Normalized();
    JPH::ContactPoints first, second;
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, normal,
                                 JPH::PhysicsSettings().mManifoldTolerance, hit.mShape1Face,
                                 hit.mShape2Face, first, second);
    if (first.size() > 4) JPH::PruneContactPoints(normal, first, second);
    benchmark::DoNotOptimize(first);
    benchmark::DoNotOptimize(second);
  }
};

template <JPH::ECollectFacesMode Faces>
double pair_depth(const jolt_pair& pair) {
  JPH::CollideShapeSettings settings;
  settings.mCollectFacesMode = Faces;
  depth_collector found;
  found.makes_manifold = Faces == JPH::ECollectFacesMode::CollectFaces;
  JPH::CollisionDispatch::sCollideShapeVsShape(pair.target, pair.moved, JPH::Vec3::sOne(),
                                               JPH::Vec3::sOne(), pair.target_pose, pair.moved_pose,
                                               {}, {}, settings, found);
  return found.depth;
}

double sweep_time(const jolt_pair& pair) {
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  const JPH::Mat44 to_target = pair.to_target();
  const JPH::ShapeCast cast(pair.moved, JPH::Vec3::sOne(), to_target * pair.moved_pose,
                            to_target.Multiply3x3(pair.motion));
  JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
  JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
      cast, settings, pair.target, JPH::Vec3::sOne(), {}, pair.target_pose, {}, {}, first);
  return first.HadHit() ? first.mHit.mFraction : no_hit;
}

job jolt_pair_job(const std::vector<jolt_pair>& pairs, convex_question question) {
  const auto timed = [&](double (*ask)(const jolt_pair&)) { return query_job(pairs, ask, ask); };
  switch (question) {
    case convex_question::raycast: return timed(ray_time);
    case convex_question::inside: return timed(point_inside);
    case convex_question::closest_point: return timed(point_distance);
    case convex_question::overlap: return timed(pair_overlap);
    case convex_question::distance: return timed(pair_distance);
    case convex_question::penetration: return timed(pair_depth<JPH::ECollectFacesMode::NoFaces>);
    case convex_question::manifold: return timed(pair_depth<JPH::ECollectFacesMode::CollectFaces>);
    case convex_question::sweep: break;
  }
  return timed(sweep_time);
}

}  // namespace

job jolt_convex_pairs(const convex_set& set, convex_question question) {
  const auto solids =
      converted(set.forms, [&](const solid_form& form) { return solid_of(set.kind, form); });
  const auto solid = [&](const placed_solid& one) {
    return static_cast<const JPH::ConvexShape*>(solids[one.form].GetPtr());
  };
  const auto pose = [&](const placed_solid& one) {
    const auto [x, y, z, w] = one.where.rotation;
    return JPH::Mat44::sRotationTranslation({x, y, z, w}, to_jolt(one.where.position))
        .PreTranslated(solid(one)->GetCenterOfMass());
  };
  const auto pairs = converted(set.pairs, [&](const solid_pair& pair) {
    return jolt_pair{solid(pair.target),
                     solid(pair.moved),
                     pose(pair.target),
                     pose(pair.moved),
                     to_jolt(pair.moved.where.position),
                     to_jolt(pair.motion)};
  });
  job work = flushing_denormals(jolt_pair_job(pairs, question));
  // The pairs only borrow their shapes, so the job has to keep them alive.
  work.tidy = [solids] {};
  return work;
}

}  // namespace bench
