// The tree traversals (walks) that every query is built on, and their box tests.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../../../core/detail/tolerances.hpp"
#include "../../../geometry/detail/bounds.hpp"
#include "../../../geometry/detail/predicates/line_triangle.hpp"
#include "../../../geometry/detail/tree/packed_box.hpp"
#include "../../../simd/detail/lanes.hpp"
#include "../oriented_slabs.hpp"
#include "../tree_layout.hpp"

namespace collidra::detail {

/// A box whose centre is at `origin + t * direction`, from `t` = 0 on.
template <class T, class Extent = vec3<T>>
struct swept_box {
  vec3<T> origin;
  alignas(16) vec3<T> direction;  ///< Aligned apart, for the reason given in `ray_range`.
  Extent half_extent;
};

/// A ray's `Extent`, which spares the slab test the arithmetic of a box.
struct no_extent {};

inline namespace COLLIDRA_ISA {

/// A narrow phase counts a near miss as a touch. An index that culls by more than the triangles'
/// boxes needs the path this much wider, and adds the part that goes by their size itself.
template <class T>
COLLIDRA_INLINE swept_box<T> with_near_misses(const swept_box<T>& path) {
  const T slack =
      max_abs(path.direction) * cull_rounding<T> + max_abs(path.half_extent) * cull_rounding<T>;
  return {path.origin, path.direction, path.half_extent + vec3<T>{slack, slack, slack}};
}

/// A hint that `walk_path` will follow, up to the time `limit`. The sooner it comes, the more of a
/// query's setting up hides the cache misses. An index that can tell them overloads this.
template <class Source, class T>
COLLIDRA_INLINE void prefetch_path(const Source& /*source*/, const swept_box<T>& /*path*/,
                                   T /*limit*/) {}

}  // namespace COLLIDRA_ISA

}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/box_tests.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/slab_tests.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/walk.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/walk_nearest.inl"
#include "../../../simd/detail/each_backend.inl"
