// The distance or the penetration depth of two small hulls, from their edges and planes. It proves
// what it finds, and leaves the rest to GJK and EPA.
#pragma once

#include <cstdint>

#include "../convex/hull_planes.hpp"
#include "../gjk/gjk.hpp"

#define COLLIDRA_KERNEL "../../geometry/detail/hull_pair/facing_hulls.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/hull_pair/edge_walk.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/hull_pair/open_features.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/hull_pair/least_axis.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/hull_pair/hull_pair.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE bool is_stout_hull(const convex& shape) {
  return shape.kind == convex_kind::hull && shape.is_rigid && !shape.hull->planes.empty();
}

COLLIDRA_INLINE bool are_stout_hulls(const minkowski_difference& pair) {
  return is_stout_hull(pair.target) && is_stout_hull(pair.shape) && pair.sweep == dvec3{0, 0, 0};
}

/// As `search_cores`. False if it is not sure, as where they barely touch or overlap deeply.
COLLIDRA_LAZY COLLIDRA_INLINE bool measure_hulls(const minkowski_difference& pair, double limit,
                                                 proximity& out) {
  return on_active_backend([&](auto tag) { return measure_hulls(tag, pair, limit, out); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
