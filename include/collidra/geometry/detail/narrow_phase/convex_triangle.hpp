// Any convex shape against one triangle, by GJK and EPA. All is measured from the shape's centre.
#pragma once

#include "../convex/shape_cast.hpp"
#include "polygon_clipping.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Beyond `limit`, the gap may be infinite instead. Of two ways out that are as short, the one to
/// the triangle's front wins.
COLLIDRA_LAZY COLLIDRA_NOINLINE proximity proximity_to_triangle(const convex& shape,
                                                                const corners<double>& triangle,
                                                                double limit) {
  const convex target = as_convex(triangle, shape.center);
  const minkowski_difference pair(target, shape);
  // Most triangles that are out of reach are so along their normal.
  const dvec3 front = normalized(area_normal(triangle));
  const double above = pair.gap_along(front);
  if (maximum(above, pair.gap_along(-front)) > limit + pair.noise) return out_of_reach;
  proximity found = find_proximity(pair, limit);
  if (front != dvec3{0, 0, 0} && found.gap <= pair.noise && above >= found.gap - pair.noise) {
    found = {above, front, found.on_target};
  }
  if (found.gap <= pair.noise) found.gap = minimum(found.gap, 0);
  return found;
}

/// Whether `proximity_to_triangle` gives a gap of at most `limit`, which is mere rounding. It needs
/// no penetration depth.
COLLIDRA_LAZY COLLIDRA_NOINLINE bool touches_triangle(const convex& shape,
                                                      const corners<double>& triangle,
                                                      double limit) {
  const convex target = as_convex(triangle, shape.center);
  const minkowski_difference pair(target, shape);
  gjk_search search;
  const gjk_outcome outcome = search.run(pair, pair.radius + pair.noise, pair.noise);
  if (outcome == gjk_outcome::beyond) return false;
  return (outcome == gjk_outcome::within && search.proves_overlap(pair)) ||
         proximity_to_triangle(shape, triangle, 0).gap <= limit;
}

/// A point of the triangle that is within the shape: `witness` if that is one.
COLLIDRA_LAZY COLLIDRA_NOINLINE dvec3 shared_point(const convex& shape,
                                                   const corners<double>& triangle,
                                                   const dvec3& witness) {
  const convex target = as_convex(triangle, shape.center);
  const minkowski_difference pair(target, shape);
  const convex point = as_convex(corners<double>{witness, witness, witness}, shape.center);
  gjk_search search;
  if (search.run({point, shape}, infinity<double>, 16 * pair.tolerance) == gjk_outcome::within)
    return witness;
  search.run(pair, infinity<double>, pair.noise);
  return search.corners.witness();
}

/// The point of a contact along `normal`. A small solid hull gives the middle of a flat contact.
COLLIDRA_LAZY dvec3 contact_point(const convex& shape, const corners<double>& triangle,
                                  const dvec3& normal, const dvec3& witness) {
  const bool has_few_faces =
      shape.kind == convex_kind::hull && shape.hull->facet_count >= 4 && shape.hull->stride == 1;
  if (!has_few_faces) return clamped_to_bounds(triangle, shared_point(shape, triangle, witness));
  return deepest_shared_point(shape, triangle, normal);
}

COLLIDRA_LAZY COLLIDRA_NOINLINE impact impact_on_triangle(const convex& shape,
                                                          const corners<double>& triangle,
                                                          const sweep_motion& motion,
                                                          double limit) {
  const convex target = as_convex(triangle, shape.center);
  const minkowski_difference pair(target, shape);
  const dvec3 front = normalized(area_normal(triangle));
  if (front != dvec3{0, 0, 0} &&
      stays_clear_along(pair, dot(front, triangle.a) < 0 ? front : -front, motion)) {
    return no_impact;
  }
  return find_impact(pair, motion, limit);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
