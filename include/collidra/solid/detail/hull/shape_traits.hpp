// A `posed_hull` or a `scaled_hull` as a `convex`.
#pragma once

#include "../../../geometry/detail/convex/convex.hpp"
#include "../../convex_hull.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// One that was moved from is not valid.
template <class Vec, class Alloc>
COLLIDRA_INLINE convex placed_hull(const convex_hull<Vec, Alloc>& hull, const matrix3<double>& axes,
                                   const dvec3& origin, bool is_rigid) {
  const auto& parts = private_access::parts_of(hull);
  return {origin + times(axes, parts.interior),
          axes,
          max_each(parts.bounds.hi - parts.interior, parts.interior - parts.bounds.lo),
          0,
          parts.points.empty() ? nullptr : &parts.tables.view,
          convex_kind::hull,
          is_rigid};
}

template <class Vec, class Alloc>
struct shape_traits<posed_hull<Vec, Alloc>> {
  using vector_type = Vec;

  COLLIDRA_INLINE static convex convert(const posed_hull<Vec, Alloc>& shape) {
    return placed_hull(shape.hull, shape_axes(shape.where.rotation),
                       widen(from_host(shape.where.position)), true);
  }
};

template <class Vec, class Alloc>
struct shape_traits<scaled_hull<Vec, Alloc>> {
  using vector_type = Vec;

  /// A scale of zero leaves no normals, and is not valid.
  static convex convert(const scaled_hull<Vec, Alloc>& shape) {
    const matrix3<double> turn = shape_axes(shape.where.rotation);
    const dvec3 scale = widen(from_host(shape.scale));
    convex placed = placed_hull(shape.hull, {turn.x * scale.x, turn.y * scale.y, turn.z * scale.z},
                                widen(from_host(shape.where.position)), scale == dvec3{1, 1, 1});
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) placed.hull = nullptr;
    return placed;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
