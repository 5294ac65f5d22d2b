// The distance or the penetration depth of any two convex shapes.
#pragma once

#include "../gjk/epa.hpp"
#include "../gjk/gjk.hpp"
#include "../hull_pair/hull_pair.hpp"
#include "closed_forms.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

inline proximity proximity_from(const gjk_search& search) {
  const double distance = square_root(search.closest.squared);
  return {distance, search.closest.at / distance, search.corners.witness()};
}

/// Where EPA runs out of room, as it can on curved sides, its normal is near the best one. Moving
/// the shape just clear along it, and taking the direction of their distance, never deepens it.
/// Along a ridge that is all but level those steps are tiny, so each success doubles the next.
COLLIDRA_NOINLINE inline proximity refine_penetration(const minkowski_difference& pair,
                                                      proximity found) {
  constexpr int most_rounds = 48;
  const double clearance = mul(pair.noise, 0x1p30);
  const auto gap_along = [&](const dvec3& normal) { return dot(normal, pair.support(normal).at); };
  minkowski_difference parted = pair;
  parted.tolerance = pair.tolerance_for(false);
  dvec3 leap{0, 0, 0};
  for (int round = 0; round < most_rounds; ++round) {
    const bool is_plain = leap == dvec3{0, 0, 0};
    const dvec3 way = is_plain ? found.normal : normalized(found.normal + leap);
    parted.offset = pair.offset + way * (clearance - (is_plain ? found.gap : gap_along(way)));
    gjk_search search;
    if (search.run(parted, infinity<double>, pair.noise) == gjk_outcome::within) break;
    const proximity apart = proximity_from(search);
    const double gap = gap_along(apart.normal), gain = gap - found.gap;
    const bool goes_on = gain > parted.tolerance;
    leap = goes_on ? (apart.normal - found.normal) * 2 : dvec3{0, 0, 0};
    if (is_plain) found.on_target = apart.on_target;
    if (gain > 0) found = {gap, apart.normal, apart.on_target};
    if (is_plain && !goes_on) break;
  }
  return found;
}

COLLIDRA_NOINLINE inline proximity penetration_of_cores(const minkowski_difference& pair,
                                                        const simplex& start) {
  expanding_polytope polytope(pair);
  if (!polytope.start(start)) return {0, polytope.found().normal, start.witness()};
  on_active_backend([&](auto tag) { run_epa(tag, pair, polytope); });
  const proximity found = polytope.found();
  if (!is_finite(found.gap)) return {0, found.normal, start.witness()};
  return polytope.has_converged() ? found : refine_penetration(pair, found);
}

/// By GJK, and EPA where the cores meet or all but meet.
inline proximity search_cores(const minkowski_difference& pair, double limit) {
  gjk_search search;
  const gjk_outcome outcome = search.run(pair, limit, pair.noise);
  if (outcome == gjk_outcome::beyond) return out_of_reach;
  if (outcome == gjk_outcome::within) {
    const bool is_point_in_hull = pair.target.kind == convex_kind::hull && pair.shape.is_point() &&
                                  pair.target.hull->facet_count != 0 &&
                                  pair.sweep == dvec3{0, 0, 0};
    return is_point_in_hull ? point_within_hull(pair.target, pair.offset)
                            : penetration_of_cores(pair, search.corners);
  }
  proximity apart = proximity_from(search);
  const bool is_unsure =
      outcome == gjk_outcome::stalled && apart.gap <= mul(pair.noise, least_sure_offset);
  if (is_unsure) {
    const proximity inside = penetration_of_cores(pair, search.corners);
    if (pair.gap_along(inside.normal) > pair.gap_along(apart.normal)) {
      // It can stall on a sliver that passes through the origin, well within the difference.
      if (-inside.gap > apart.gap + pair.tolerance) return inside;
      apart.normal = inside.normal;
    }
  }
  // GJK can stop short of a curved side that is touched. Then no plane has been found between them.
  if (pair.tolerance > pair.noise && (is_unsure || apart.gap <= 2 * pair.tolerance) &&
      pair.gap_along(apart.normal) + pair.radius <= pair.noise) {
    apart.gap = 0;
  }
  return apart;
}

inline proximity proximity_of_cores(const minkowski_difference& pair, double limit) {
  const convex &target = pair.target, &shape = pair.shape;
  proximity found{0, {0, 0, 0}, {0, 0, 0}};
  if (target.kind == convex_kind::segment && shape.kind == convex_kind::segment) {
    found = segment_to_segment(target.axes.y, pair.offset, shape.axes.y);
    if (found.gap > mul(pair.noise, least_sure_offset)) return found;
  } else if (shape.is_point() && target.is_rigid &&
             (target.kind == convex_kind::box || target.is_curved())) {
    found = point_to_solid(target, pair.offset);
    if (found.normal != dvec3{0, 0, 0}) return found;
  } else if (are_stout_hulls(pair) && measure_hulls(pair, limit, found)) {
    return found;
  }
  return search_cores(pair, limit);
}

/// Where they are more than `limit` apart, the gap may be infinite instead.
COLLIDRA_NOINLINE inline proximity find_proximity(const minkowski_difference& pair, double limit) {
  if (pair.target.is_point() && pair.shape.kind != convex_kind::segment) {
    const proximity seen = find_proximity(pair.reversed(), limit);
    return {seen.gap, -seen.normal, -seen.normal * pair.target.radius};
  }
  const proximity cores = proximity_of_cores(pair, limit + pair.radius + pair.noise);
  return {cores.gap - pair.radius,
          cores.normal,
          cores.on_target + cores.normal * pair.target.radius,
          {cores.facets[0], cores.facets[1]}};
}

/// Whether a gap is at most `limit`. An exact touch counts, whichever way its gap was rounded.
COLLIDRA_INLINE bool is_within(const minkowski_difference& pair, double gap, double limit) {
  return gap <= limit + pair.noise;
}

/// Agrees with `find_proximity`, but stops as soon as it knows.
inline bool shapes_overlap(const minkowski_difference& pair) {
  const bool has_no_closed_form = pair.target.kind == convex_kind::hull && pair.radius == 0;
  if (!has_no_closed_form &&
      (pair.target.kind == convex_kind::segment || pair.shape.kind == convex_kind::segment)) {
    return is_within(pair, find_proximity(pair, 0).gap, 0);
  }
  gjk_search search;
  const gjk_outcome outcome = search.run(pair, pair.noise, pair.noise);
  if (outcome == gjk_outcome::beyond) return false;
  return outcome == gjk_outcome::within || is_within(pair, find_proximity(pair, 0).gap, 0);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
