// The tree traversals (walks) that every query is built on, and their box tests.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../../../geometry/detail/bounds.hpp"
#include "../../../geometry/detail/predicates/line_triangle.hpp"
#include "../../../geometry/detail/tree/packed_box.hpp"
#include "../../../simd/detail/lanes.hpp"
#include "../oriented_slabs.hpp"
#include "../tree_layout.hpp"

namespace collidra::detail {

/// A box whose centre is at `origin + t * direction`, from `t` = 0 on.
template <class T>
struct swept_box {
  vec3<T> origin, direction, half_extent;
};

}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/box_tests.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/slab_tests.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/walk.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/walk_nearest.inl"
#include "../../../simd/detail/each_backend.inl"
