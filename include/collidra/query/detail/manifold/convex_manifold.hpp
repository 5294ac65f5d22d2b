// The manifold of two convex shapes.
#pragma once

#include "../../../geometry/detail/convex/box_box.hpp"
#include "../../../geometry/detail/convex/proximity.hpp"
#include "clip_features.hpp"

#define COLLIDRA_KERNEL "../../query/detail/manifold/box_manifold.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE bool are_rigid_boxes(const minkowski_difference& pair) {
  return pair.target.kind == convex_kind::box && pair.shape.kind == convex_kind::box &&
         pair.target.is_rigid && pair.shape.is_rigid;
}

COLLIDRA_LAZY COLLIDRA_INLINE double clip_boxes(const minkowski_difference& pair,
                                                const dvec3* normal, double margin, patch& out) {
  return on_active_backend([&](auto tag) { return clip_boxes(tag, pair, normal, margin, out); });
}

/// Fills `out` with the points along a normal. `witness` is added if none of them is as deep.
COLLIDRA_LAZY void clip_pair(const minkowski_difference& pair, const dvec3& normal, double margin,
                             const proximity* witness, patch& out) {
  const double size = minimum(max_abs(pair.target.reach()), max_abs(pair.shape.reach()));
  feature of_target, of_shape;
  of_target.find(pair.target, normal, -pair.offset, target_owner, size,
                 witness ? witness->facets[0] : no_facet);
  of_shape.find(pair.shape, -normal, {0, 0, 0}, shape_owner, size,
                witness ? witness->facets[1] : no_facet);
  feature_clipper clipper(side_of(pair.target, of_target), side_of(pair.shape, of_shape), margin,
                          no_id, out);
  if (are_rigid_boxes(pair)) {
    clip_boxes(pair, &normal, margin, out);  // So that the ids are the same on either path.
  } else {
    out.start(normal, size);
    if (of_target.count > 1 && of_shape.count > 1) clipper.run();
  }
  if (witness == nullptr) return;
  const double depth = maximum(-witness->gap, 0 - margin);
  if (!out.reaches(depth)) clipper.add_witness(witness->on_target - pair.offset, depth);
}

/// The search for the normal hides the wait for whichever fan it will lead to.
COLLIDRA_INLINE void prefetch_fans(const convex& shape) {
  if (shape.kind != convex_kind::hull || !shape.hull->is_plain()) return;
  for (std::uint32_t point = 0; point < shape.hull->point_count; point += 4)  // A cache line.
    prefetch(shape.hull->fans + point);
}

/// False if they are more than `margin` apart. The points are yet to be reduced.
COLLIDRA_LAZY COLLIDRA_NOINLINE bool find_patch(const minkowski_difference& pair, double margin,
                                                patch& out) {
  if (are_rigid_boxes(pair)) {
    const double gap = clip_boxes(pair, nullptr, margin, out);
    if (!is_within(pair, gap, margin)) return false;
    // Where a point is no farther than the axis says, that is the distance.
    if (out.reaches(-gap)) return true;
  }
  prefetch_fans(pair.target);
  prefetch_fans(pair.shape);
  const proximity found = find_proximity(pair, margin);
  if (!is_within(pair, found.gap, margin)) return false;
  clip_pair(pair, found.normal, margin, &found, out);
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
