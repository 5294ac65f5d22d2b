// The smallest enclosing ball, by pivoting (Gaertner, "Fast and robust smallest enclosing balls",
// 1999): the furthest point joins the support set, whose own smallest ball is then found.
#pragma once

#include <cstddef>

#include "../../../core/vec3.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct fitted_ball {
  dvec3 center;
  double squared_radius;
};

/// The points that a ball rests on.
struct ball_support {
  dvec3 points[4];
  int count;
};

/// The point of their affine hull that is equally far from all. False unless it lies in their
/// convex hull, as the centre of their smallest ball must, which rules out degenerate sets too.
inline bool find_circumcenter(const ball_support& support, dvec3& center) {
  const dvec3 origin = support.points[0];
  const dvec3 a = support.points[1] - origin, b = support.points[2] - origin,
              c = support.points[3] - origin;
  dvec3 offset = a * 0.5, weights{0, 0, 0};
  if (support.count > 2) {
    // A triangle is solved as a tetrahedron whose last edge is its normal, with no offset along it.
    const bool is_flat = support.count == 3;
    const dvec3 last = is_flat ? cross(a, b) : c;
    const dvec3 dual_a = cross(b, last), dual_b = cross(last, a), dual_c = cross(a, b);
    const double volume = dot(a, dual_a);
    if (volume == 0) return false;
    offset = (dual_a * dot(a, a) + dual_b * dot(b, b) + dual_c * (is_flat ? 0 : dot(c, c))) /
             (2 * volume);
    weights = dvec3{dot(offset, dual_a), dot(offset, dual_b), dot(offset, dual_c)} / volume;
  }
  center = origin + offset;
  // Rounding may put a centre that is on a face just outside it.
  constexpr double slack = 0x1p-40;
  return weights.x >= -slack && weights.y >= -slack && weights.z >= -slack &&
         weights.x + weights.y + weights.z <= 1 + slack;
}

/// Moves to the smallest ball of `support` and a point outside its ball. Each subset is judged by
/// the radius that its centre needs for all, so coplanar and cospherical points need no tolerance.
inline void pivot_ball(ball_support& support, const dvec3& added, dvec3& center) {
  const ball_support old = support;
  double least = infinity<double>;
  for (int subset = 1; subset < minimum(1 << old.count, 15); ++subset) {
    ball_support tried{{added}, 1};
    for (int i = 0; i < old.count; ++i) {
      if ((subset >> i & 1) != 0) tried.points[tried.count++] = old.points[i];
    }
    dvec3 middle{};
    if (!find_circumcenter(tried, middle)) continue;
    double squared = dot(added - middle, added - middle);
    for (int i = 0; i < old.count; ++i) {
      squared = maximum(squared, dot(old.points[i] - middle, old.points[i] - middle));
    }
    if (squared < least) {
      least = squared;
      support = tried;
      center = middle;
    }
  }
}

/// Of `point_at(0)` to `point_at(count - 1)`. It stops early if `goes_on(share)` is false.
template <class PointAt, class GoesOn>
fitted_ball smallest_ball(std::size_t count, const PointAt& point_at, const GoesOn& goes_on) {
  // The radius grows with each pivot, so only rounding could make them cycle. Some ten are usual.
  constexpr int most_pivots = 128;
  ball_support support{{point_at(0)}, 1};
  dvec3 center = support.points[0];
  fitted_ball best{center, infinity<double>};
  for (int pivots = 0; pivots < most_pivots && goes_on(pivots / (pivots + 8.0)); ++pivots) {
    std::size_t furthest = 0;
    double most = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const dvec3 offset = point_at(i) - center;
      if (const double squared = dot(offset, offset); squared > most) {
        most = squared;
        furthest = i;
      }
    }
    if (most < best.squared_radius) best = {center, most};
    const dvec3 radius = support.points[0] - center;
    if (most <= mul(dot(radius, radius), 1 + 32 * epsilon<double>)) break;
    pivot_ball(support, point_at(furthest), center);
  }
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
