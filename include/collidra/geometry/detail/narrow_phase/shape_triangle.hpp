// The narrow phase: a shape against four triangles, which are measured from its centre. Each kind
// of shape overloads these, on every back end:
//
//   collide               the gap (minus the penetration depth) and the normal of each triangle
//                         that is within a margin; where they are apart, also the closest point
//   find_contact_points   then, their contact points
//   find_gaps             `collide`, without the normals and the points
//   touching_slots        only which of them `collide` would find touching
//   time_of_impact        when a moving shape first touches each
//   contact_at_impact     the point and the normal at that time, for one triangle
#pragma once

#include "closest_point_triangle.hpp"
#include "convex_triangle.hpp"
#include "minimum_translation.hpp"
#include "polygon_clipping.hpp"

#define COLLIDRA_KERNEL "../../geometry/detail/narrow_phase/capsule_triangle.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../geometry/detail/narrow_phase/separating_axes.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../geometry/detail/narrow_phase/hull_triangle.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../geometry/detail/narrow_phase/convex_triangle.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../geometry/detail/narrow_phase/box_triangle.inl"
#include "../../../simd/detail/each_backend.inl"
