// Jolt's convex shapes against its `MeshShape`, with no bodies or broad phase between.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/Shape/Shape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include "../../work/contender.hpp"

namespace bench {

inline JPH::Vec3 to_jolt(const point& p) { return {p.x, p.y, p.z}; }

struct jolt_mesh {
  const JPH::Shape* shape;
  /// The degenerate triangles that Jolt has left out.
  const std::vector<std::array<point, 3>>* dropped;
  /// How far Jolt may have moved a point.
  float rounding;
};

JPH::ShapeRefC jolt_shape_of(const scene& mesh);
JPH::ShapeCastSettings jolt_cast_settings();

job jolt_overlaps(const jolt_mesh& mesh, const std::vector<shape_query>& shapes);
job jolt_contacts(const jolt_mesh& mesh, const std::vector<shape_query>& shapes);
job jolt_manifolds(const jolt_mesh& mesh, const std::vector<shape_query>& shapes);
job jolt_separations(const jolt_mesh& mesh, const std::vector<shape_query>& shapes);
job jolt_sweeps(const jolt_mesh& mesh, const std::vector<shape_query>& shapes);

}  // namespace bench
