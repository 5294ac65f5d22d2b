#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/AABox.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SubShapeID.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <stdexcept>

#include "../../work/contender.hpp"
#include "../denormals.hpp"
#include "jolt_pairs.hpp"
#include "jolt_shapes.hpp"
#include "jolt_walks.hpp"

namespace bench {
namespace {

point from_jolt(const JPH::Float3& p) { return {p.x, p.y, p.z}; }

void start_jolt() {
  if (JPH::Factory::sInstance != nullptr) return;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
}

/// Jolt's rays end at the tip of their direction, which is `reach` times ours.
struct finite_ray {
  JPH::RayCast cast;
  float reach;
};

class jolt_index final : public mesh_index {
public:
  explicit jolt_index(const scene& mesh) : mesh_(mesh) {
    start_jolt();
    JPH::MeshShapeSettings settings;
    for (const point& p : mesh.points) settings.mTriangleVertices.emplace_back(p.x, p.y, p.z);
    JPH::uint32 id = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
      settings.mIndexedTriangles.emplace_back(a, b, c, 0, id++);
    }
    // It compares user data when it looks for duplicates, so only degenerate triangles go.
    settings.Sanitize();
    note_dropped(settings.mIndexedTriangles);
    create(settings);
  }

  /// A `HeightFieldShape`, with Jolt's default block size and bits a sample.
  jolt_index(const scene& mesh, const std::vector<float>& heights) : mesh_(mesh) {
    start_jolt();
    create(JPH::HeightFieldShapeSettings(heights.data(), JPH::Vec3::sZero(), JPH::Vec3::sOne(),
                                         mesh.samples_a_side));
  }

  JPH::ShapeRefC mesh_shape() const { return shape_; }

  /// This includes Jolt's own copy of the mesh.
  std::optional<std::size_t> memory_bytes() const override { return shape_->GetStats().mSizeBytes; }

  job candidates(const std::vector<aabb>& boxes) const override {
    const auto ask = [this](const aabb& box) {
      int total = 0;
      for_each_batch(box, [&total](const JPH::Float3*, int count) { total += count; });
      return total;
    };
    return flushing_denormals(query_job(boxes, ask, [this, margin = rounding()](const aabb& box) {
      return count_touching(box, margin);
    }));
  }

  job closest_hits(const std::vector<ray>& rays) const override {
    std::vector<finite_ray> casts;
    casts.reserve(rays.size());
    for (const ray& query : rays) casts.push_back(made_finite(query));
    const auto ask = [shape = shape_.GetPtr()](const finite_ray& query) {
      JPH::RayCastResult hit;
      const bool is_hit = shape->CastRay(query.cast, JPH::SubShapeIDCreator(), hit);
      return is_hit ? hit.mFraction * query.reach : no_hit;
    };
    return flushing_denormals(query_job(casts, ask, ask));
  }

  job overlaps(const std::vector<shape_query>& shapes) const override {
    return jolt_overlaps(target(), shapes);
  }

  job contacts(const std::vector<shape_query>& shapes) const override {
    return jolt_contacts(target(), shapes);
  }

  job manifolds(const std::vector<shape_query>& shapes) const override {
    return jolt_manifolds(target(), shapes);
  }

  job separations(const std::vector<shape_query>& shapes) const override {
    return jolt_separations(target(), shapes);
  }

  job sweeps(const std::vector<shape_query>& shapes) const override {
    return jolt_sweeps(target(), shapes);
  }

  job walk(const recorded_walk& recorded, tick_figure figure) const {
    return jolt_walk(shape_.GetPtr(), recorded, figure);
  }

private:
  void create(const JPH::ShapeSettings& settings) {
    const JPH::ShapeSettings::ShapeResult made = settings.Create();
    if (made.HasError()) throw std::runtime_error(std::string("Jolt: ") + made.GetError().c_str());
    shape_ = made.Get();
  }

  /// Two steps of the 21 bits across the bounds to which Jolt rounds points. A field's heights are
  /// coarser.
  float rounding() const {
    return static_cast<float>(0x1p-20 * mesh_.magnitude() * (mesh_.heights.empty() ? 1 : 10));
  }

  jolt_mesh target() const { return {shape_.GetPtr(), &dropped_, rounding()}; }

  void note_dropped(const JPH::IndexedTriangleList& kept) {
    std::vector<bool> is_kept(mesh_.triangles.size());
    for (const JPH::IndexedTriangle& triangle : kept) is_kept[triangle.mUserData] = true;
    for (std::size_t id = 0; id < is_kept.size(); ++id) {
      if (!is_kept[id]) dropped_.push_back(mesh_.corners(id));
    }
  }

  /// An endless ray is cut beyond the scene, by a power of two so that its aim stays exact.
  finite_ray made_finite(const ray& query) const {
    const double diagonal = length(wide(mesh_.bounds.hi) - wide(mesh_.bounds.lo));
    const double across = (diagonal + mesh_.unit) / length(query.direction);
    const float reach =
        std::isinf(query.max_t) ? std::ldexp(2.0F, std::ilogb(across)) : query.max_t;
    return {{to_jolt(query.origin), to_jolt(query.direction) * reach}, reach};
  }

  template <class Visit>
  void for_each_batch(const aabb& box, Visit visit) const {
    constexpr int batch_size = 256;
    JPH::Float3 corners[3 * batch_size];
    JPH::Shape::GetTrianglesContext context;
    shape_->GetTrianglesStart(context, JPH::AABox(to_jolt(box.lo), to_jolt(box.hi)),
                              JPH::Vec3::sZero(), JPH::Quat::sIdentity(), JPH::Vec3::sReplicate(1));
    while (const int count = shape_->GetTrianglesNext(context, batch_size, corners)) {
      visit(corners, count);
    }
  }

  /// Jolt hands over whole leaves, with no ids and with rounded points. So the true count lies
  /// between those for a slightly smaller and a slightly larger box.
  answer count_touching(const aabb& box, float margin) const {
    const aabb inner = grown(box, -margin), outer = grown(box, margin);
    answer touching = 0;
    const auto add = [&](const std::array<point, 3>& triangle) {
      if (!bounds_touch(triangle, outer)) return;
      touching.hi += 1;
      touching.lo += bounds_touch(triangle, inner);
    };
    for_each_batch(outer, [&](const JPH::Float3* corners, int count) {
      for (int i = 0; i < 3 * count; i += 3) {
        add({from_jolt(corners[i]), from_jolt(corners[i + 1]), from_jolt(corners[i + 2])});
      }
    });
    for (const auto& triangle : dropped_) add(triangle);
    return touching;
  }

  const scene& mesh_;
  JPH::ShapeRefC shape_;
  std::vector<std::array<point, 3>> dropped_;
};

}  // namespace

JPH::ShapeRefC jolt_shape_of(const scene& mesh) { return jolt_index(mesh).mesh_shape(); }

contender jolt_contender() {
  contender jolt{"jolt",
                 std::to_string(JPH_VERSION_MAJOR) + "." + std::to_string(JPH_VERSION_MINOR) + "." +
                     std::to_string(JPH_VERSION_PATCH),
                 build_index<jolt_index>};
  jolt.convex_pairs = [](const convex_set& set, convex_question question) {
    start_jolt();
    return jolt_convex_pairs(set, question);
  };
  jolt.on_level = jolt_on_level;
  jolt.walk = [](const recorded_walk& walk, tick_figure figure) {
    return jolt_index(walk.mesh).walk(walk, figure);
  };
  return jolt;
}

contender jolt_field_contender() {
  return {"jolt-field", jolt_contender().version,
          [](const scene& mesh) -> std::unique_ptr<mesh_index> {
            return std::make_unique<jolt_index>(mesh, mesh.heights);
          }};
}

}  // namespace bench
