#include "jolt_shapes.hpp"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>

#include "../denormals.hpp"

namespace bench {
namespace {

JPH::ShapeRefC convex_of(const sphere& body) { return new JPH::SphereShape(body.radius); }

JPH::ShapeRefC convex_of(const capsule& body) {
  return new JPH::CapsuleShape(length(body.b - body.a) / 2, body.radius);
}

/// With no convex radius, which would round its corners.
JPH::ShapeRefC convex_of(const oriented_box& body) {
  return new JPH::BoxShape(to_jolt(body.half_extents), 0);
}

JPH::ShapeRefC convex_of(const oriented_hull& body) {
  JPH::Array<JPH::Vec3> points;
  for (const point& p : hull_points(body.size)) points.push_back(to_jolt(p));
  return JPH::ConvexHullShapeSettings(points, 0).Create().Get();
}

JPH::ShapeRefC convex_of(const cylinder& body) {
  return new JPH::CylinderShape(length(body.b - body.a) / 2, body.radius, 0);
}

JPH::ShapeRefC convex_of(const cone& body) {
  return JPH::TaperedCylinderShapeSettings(length(body.tip - body.base) / 2, 0, body.radius, 0)
      .Create()
      .Get();
}

JPH::Mat44 pose_of(const sphere& body) { return JPH::Mat44::sTranslation(to_jolt(body.center)); }

/// Capsules are upright, as Jolt's are.
JPH::Mat44 pose_of(const capsule& body) {
  return JPH::Mat44::sTranslation(to_jolt((body.a + body.b) * 0.5F));
}

/// Turns y toward `to`.
JPH::Mat44 pose_along(const point& from, const point& to) {
  return JPH::Mat44::sRotationTranslation(
      JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), to_jolt(to - from)), to_jolt((from + to) * 0.5F));
}

JPH::Mat44 pose_of(const cylinder& body) { return pose_along(body.a, body.b); }
JPH::Mat44 pose_of(const cone& body) { return pose_along(body.base, body.tip); }

/// Of a box or a hull.
template <class Oriented>
JPH::Mat44 pose_of(const Oriented& body) {
  const auto [x, y, z, w] = body.rotation;
  return JPH::Mat44::sRotationTranslation({x, y, z, w}, to_jolt(body.center));
}

/// One convex shape serves all queries, and their matrices and bounds are made off the clock.
template <class Ask, class ToAnswer>
job convex_job(const std::vector<shape_query>& shapes, Ask ask, ToAnswer to_answer) {
  const auto convex = std::visit([](const auto& body) { return convex_of(body); }, shapes[0].body);
  const auto casts = converted(shapes, [&](const shape_query& query) {
    const auto pose = std::visit([](const auto& body) { return pose_of(body); }, query.body);
    return JPH::ShapeCast::sFromWorldTransform(convex, JPH::Vec3::sOne(), pose,
                                               to_jolt(query.motion));
  });
  job work = flushing_denormals(query_job(casts, ask, to_answer));
  // A cast only borrows its shape, so the job has to keep it alive.
  work.tidy = [owner = convex] {};
  return work;
}

/// Smoothing seams is work that our side is not asked to do either.
JPH::CollideShapeSettings collide_settings(float separation = 0) {
  JPH::CollideShapeSettings settings;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
  settings.mMaxSeparationDistance = separation;
  return settings;
}

void collide(const jolt_mesh& mesh, const JPH::ShapeCast& at, JPH::CollideShapeCollector& collector,
             const JPH::CollideShapeSettings& settings = collide_settings()) {
  JPH::CollisionDispatch::sCollideShapeVsShape(at.mShape, mesh.shape, at.mScale, JPH::Vec3::sOne(),
                                               at.mCenterOfMassStart, JPH::Mat44::sIdentity(), {},
                                               {}, settings, collector);
}

/// Counts contacts, and those deeper than `margin`, and stores none.
struct contact_counter final : JPH::CollideShapeCollector {
  float margin = 0;
  int all = 0, deep = 0;

  void AddHit(const JPH::CollideShapeResult& contact) override {
    ++all;
    deep += contact.mPenetrationDepth > margin;
  }
};

struct first_contact final : JPH::CollideShapeCollector {
  void AddHit(const JPH::CollideShapeResult& /*contact*/) override { ForceEarlyOut(); }
};

/// Jolt keeps this step inside its physics system, so it is put together here from the same calls
/// and settings: contacts with like normals share a manifold, and the shallowest make way.
class manifold_collector final : public JPH::CollideShapeCollector {
public:
  void AddHit(const JPH::CollideShapeResult& contact) override {
    const JPH::Vec3 normal = contact.mPenetrationAxis.Normalized();
    patch* const joined = patch_for(normal, contact.mPenetrationDepth);
    if (joined == nullptr) return;
    joined->normal_sum += normal;
    joined->depth = std::max(joined->depth, contact.mPenetrationDepth);
    JPH::ManifoldBetweenTwoFaces(contact.mContactPointOn1, contact.mContactPointOn2,
                                 contact.mPenetrationAxis, physics.mManifoldTolerance,
                                 contact.mShape1Face, contact.mShape2Face, joined->on_shape,
                                 joined->on_mesh);
    if (joined->on_shape.size() > 32)
      JPH::PruneContactPoints(joined->first_normal, joined->on_shape, joined->on_mesh);
  }

  manifold_count finish() {
    manifold_count count;
    for (patch& one : patches_) {
      if (one.on_shape.size() > 4)
        JPH::PruneContactPoints(one.normal_sum.Normalized(), one.on_shape, one.on_mesh);
      count.add(one.on_shape.size());
    }
    return count;
  }

private:
  struct patch {
    JPH::Vec3 first_normal, normal_sum;
    float depth;
    JPH::ContactPoints on_shape, on_mesh;
  };
  static constexpr JPH::PhysicsSettings physics{};

  patch* patch_for(JPH::Vec3Arg normal, float depth) {
    for (patch& one : patches_) {
      if (normal.Dot(one.first_normal) >= physics.mContactNormalCosMaxDeltaRotation) return &one;
    }
    patch* fresh = patches_.end();
    if (patches_.size() < patches_.capacity()) {
      patches_.resize(patches_.size() + 1);
    } else {
      fresh = std::min_element(patches_.begin(), patches_.end(),
                               [](const patch& a, const patch& b) { return a.depth < b.depth; });
      if (depth < fresh->depth) return nullptr;
    }
    fresh->first_normal = normal;
    fresh->normal_sum = JPH::Vec3::sZero();
    fresh->depth = depth;
    fresh->on_shape.clear();
    fresh->on_mesh.clear();
    return fresh;
  }

  JPH::StaticArray<patch, 32> patches_;
};

/// From the triangles that the shape surely touches to those that it may.
answer count_contacts(const jolt_mesh& mesh, const JPH::ShapeCast& at) {
  contact_counter counter;
  counter.margin = mesh.rounding + JPH::cDefaultCollisionTolerance;
  collide(mesh, at, counter, collide_settings(counter.margin));
  for (const auto& [a, b, c] : *mesh.dropped) {
    JPH::AABox bounds;
    for (const point& corner : {a, b, c}) bounds.Encapsulate(to_jolt(corner));
    counter.all += bounds.Overlaps(at.mShapeWorldBounds);
  }
  return answer(counter.deep, counter.all);
}

}  // namespace

job jolt_overlaps(const jolt_mesh& mesh, const std::vector<shape_query>& shapes) {
  const auto ask = [mesh](const JPH::ShapeCast& at) {
    first_contact collector;
    collide(mesh, at, collector);
    return collector.ShouldEarlyOut();
  };
  return convex_job(shapes, ask, ask);
}

job jolt_contacts(const jolt_mesh& mesh, const std::vector<shape_query>& shapes) {
  const auto ask = [mesh](const JPH::ShapeCast& at) {
    contact_counter counter;
    collide(mesh, at, counter);
    return counter.all;
  };
  return convex_job(shapes, ask,
                    [mesh](const JPH::ShapeCast& at) { return count_contacts(mesh, at); });
}

job jolt_manifolds(const jolt_mesh& mesh, const std::vector<shape_query>& shapes) {
  JPH::CollideShapeSettings settings = collide_settings();
  // Our manifolds always hide internal edges.
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideOnlyWithActive;
  settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
  const auto ask = [mesh, settings](const JPH::ShapeCast& at) {
    // Pruning measures from the shape's centre of mass, as in the physics step.
    const JPH::Vec3 back = -at.mCenterOfMassStart.GetTranslation();
    manifold_collector collector;
    JPH::CollisionDispatch::sCollideShapeVsShape(
        at.mShape, mesh.shape, at.mScale, JPH::Vec3::sOne(),
        at.mCenterOfMassStart.PostTranslated(back), JPH::Mat44::sTranslation(back), {}, {},
        settings, collector);
    return collector.finish().is_sound();
  };
  return convex_job(shapes, ask, ask);
}

job jolt_separations(const jolt_mesh& mesh, const std::vector<shape_query>& shapes) {
  const float limit = length(shapes[0].motion);
  const auto ask = [mesh, limit](const JPH::ShapeCast& at) {
    JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
    collide(mesh, at, deepest, collide_settings(limit));
    return deepest.HadHit() ? std::min(-deepest.mHit.mPenetrationDepth, limit) : limit;
  };
  return convex_job(shapes, ask, ask);
}

JPH::ShapeCastSettings jolt_cast_settings() {
  JPH::ShapeCastSettings settings;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
  settings.mUseShrunkenShapeAndConvexRadius = true;
  return settings;
}

job jolt_sweeps(const jolt_mesh& mesh, const std::vector<shape_query>& shapes) {
  const auto ask = [mesh, settings = jolt_cast_settings()](const JPH::ShapeCast& cast) {
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
        cast, settings, mesh.shape, JPH::Vec3::sOne(), {}, JPH::Mat44::sIdentity(), {}, {}, first);
    return first.HadHit() ? first.mHit.mFraction : no_hit;
  };
  return convex_job(shapes, ask, ask);
}

}  // namespace bench
