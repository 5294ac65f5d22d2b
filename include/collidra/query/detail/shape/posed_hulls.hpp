// The separation of two posed hulls, straight from their poses. Making a `convex` of each would
// take a third as long as the search.
#pragma once

#include "../../../geometry/detail/hull_pair/hull_pair.hpp"
#include "../../../solid/convex_hull.hpp"

#define COLLIDRA_KERNEL "../../query/detail/shape/posed_hulls.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Shape>
inline constexpr bool is_posed_hull = false;
template <class Vec, class Alloc>
inline constexpr bool is_posed_hull<posed_hull<Vec, Alloc>> = true;

/// One that was moved from is not.
template <class Vec, class Alloc>
COLLIDRA_INLINE bool is_stout_hull(const posed_hull<Vec, Alloc>& shape) {
  return !private_access::parts_of(shape.hull).tables.planes.empty();
}

/// As `measure_hulls`, for stout ones, but the witness is measured from the world's origin. It is
/// also false for a pose that is not valid.
template <class Target, class Shape>
COLLIDRA_INLINE bool measure_posed_hulls(const Target& target, const Shape& shape, double limit,
                                         proximity& out) {
  return on_active_backend(
      [&](auto tag) { return measure_posed_hulls(tag, target, shape, limit, out); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
