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
COLLIDRA_LAZY COLLIDRA_NOINLINE proximity refine_penetration(const minkowski_difference& pair,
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

/// By EPA. False if rounding leaves the answer in doubt.
template <bool IsCareful>
COLLIDRA_NOINLINE bool find_penetration(const minkowski_difference& pair, const simplex& start,
                                        proximity& found) {
  expanding_polytope<IsCareful> polytope(pair);
  if (polytope.start(start)) {
    if constexpr (IsCareful) {
      for (bool goes_on = polytope.link_tetrahedron(); goes_on;)
        goes_on = polytope.add(pair.support(polytope.nearest_normal()));
    } else {
      on_active_backend([&](auto tag) { run_epa(tag, pair, polytope); });
    }
    if (polytope.prove(found)) return true;
    if (!IsCareful && !polytope.is_full()) return false;
    if (is_finite(polytope.best_tried().gap)) {
      found = refine_penetration(pair, polytope.best_tried());
      return true;
    }
  }
  const minkowski_point shared = start.nearest();
  found = {0, polytope.best_tried().normal, shared.on_target};
  return max_abs(shared.at) <= pair.allowance();
}

/// GJK and EPA again from where they ended, by arithmetic that no sliver misleads.
COLLIDRA_LAZY COLLIDRA_NOINLINE proximity search_carefully(const minkowski_difference& pair,
                                                           simplex corners) {
  for (int step = 0;; ++step) {
    const simplex_foot foot = nearest_foot(corners);
    const bool is_enclosed = corners.count == 4 && foot.distance > pair.noise &&
                             foot.distance - foot.undercut <= pair.noise / 2;
    if (!is_enclosed) corners.keep(foot.corners);
    if (is_enclosed || foot.distance <= pair.noise) {
      proximity found;
      if (!find_penetration<true>(pair, corners, found)) found.on_target = foot.on_target;
      return found;
    }
    const minkowski_point lowest = pair.support(foot.direction);
    if (foot.distance - dot(foot.direction, lowest.at) <= pair.tolerance ||
        step == most_gjk_steps) {
      // A sliver's weights are right only when it is measured from nearby.
      for (int i = 0; i < corners.count; ++i)
        corners.points[i].at = corners.points[i].at - foot.direction * foot.distance;
      return {foot.distance, foot.direction, nearest_foot(corners).on_target};
    }
    corners.points[corners.count++] = lowest;
  }
}

/// By GJK, and EPA where the cores meet. Their answer stands only if it is proved.
COLLIDRA_LAZY proximity search_cores(const minkowski_difference& pair, double limit) {
  gjk_search search;
  const gjk_outcome outcome = search.run(pair, limit, pair.noise);
  if (outcome == gjk_outcome::beyond) return out_of_reach;
  proximity found;
  bool is_proved = false;
  if (outcome == gjk_outcome::within) {
    const bool is_point_in_hull = pair.target.kind == convex_kind::hull && pair.shape.is_point() &&
                                  pair.target.hull->facet_count != 0 &&
                                  pair.sweep == dvec3{0, 0, 0};
    if (is_point_in_hull && search.proves_overlap(pair))
      return point_within_hull(pair.target, pair.offset);
    is_proved = find_penetration<false>(pair, search.corners, found);
  } else {
    // The distance lies between that of a plane and that of a point of the difference.
    const minkowski_point nearest = search.corners.nearest();
    const double distance = square_root(search.closest.squared);
    found = {distance, search.closest.at / distance, nearest.on_target};
    const double least = outcome == gjk_outcome::measured
                             ? distance - pair.tolerance
                             : pair.gap_along(found.normal) + pair.radius;
    const double most = least + pair.allowance();
    is_proved = distance <= most && dot(nearest.at, nearest.at) <= mul(most, most);
  }
  if (COLLIDRA_UNLIKELY(!is_proved)) found = search_carefully(pair, search.corners);
  // GJK can stop short of a curved side that is touched. Then no plane has been found between them.
  if (pair.tolerance > pair.noise && found.gap > 0 && found.gap <= pair.allowance() &&
      pair.gap_along(found.normal) + pair.radius <= pair.noise) {
    found.gap = 0;
  }
  return found;
}

COLLIDRA_LAZY proximity proximity_of_cores(const minkowski_difference& pair, double limit) {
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
COLLIDRA_LAZY COLLIDRA_NOINLINE proximity find_proximity(const minkowski_difference& pair,
                                                         double limit) {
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
COLLIDRA_LAZY bool shapes_overlap(const minkowski_difference& pair) {
  const bool has_no_closed_form = pair.target.kind == convex_kind::hull && pair.radius == 0;
  if (!has_no_closed_form &&
      (pair.target.kind == convex_kind::segment || pair.shape.kind == convex_kind::segment)) {
    return is_within(pair, find_proximity(pair, 0).gap, 0);
  }
  gjk_search search;
  const gjk_outcome outcome = search.run(pair, pair.noise, pair.noise);
  if (outcome == gjk_outcome::beyond) return false;
  return (outcome == gjk_outcome::within && search.proves_overlap(pair)) ||
         is_within(pair, find_proximity(pair, 0).gap, 0);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
