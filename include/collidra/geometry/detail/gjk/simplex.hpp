// GJK's simplex, and its point nearest to the origin. Signed areas and volumes say which faces can
// hold that point (Montanari, Petrinic and Barbieri, "Improving the GJK algorithm for faster and
// more reliable distance queries between convex objects", 2017).
#pragma once

#include "../convex/minkowski.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The point of a simplex that is nearest to the origin.
struct simplex_point {
  dvec3 at;
  double squared;
  unsigned corners;  ///< A bit for each corner of the vertex, edge or face that it lies on.
};

/// The closest points below are made of cross products, and so stay at right angles to their edge
/// or face however near the origin it passes.
COLLIDRA_INLINE simplex_point closest_on_segment(const minkowski_point* points, int i, int j) {
  const dvec3 &a = points[i].at, &b = points[j].at;
  const dvec3 edge = b - a;
  if (dot(b, edge) <= 0) return {b, dot(b, b), 1U << j};
  if (dot(a, edge) >= 0) return {a, dot(a, a), 1U << i};
  const dvec3 at = cross(edge, cross(a, edge)) * (1 / dot(edge, edge));
  return {at, dot(at, at), 1U << i | 1U << j};
}

COLLIDRA_INLINE void keep_nearer(simplex_point& best, const simplex_point& other) {
  if (other.squared < best.squared) best = other;
}

inline simplex_point closest_on_triangle(const minkowski_point* points, int i, int j, int k) {
  const dvec3 &a = points[i].at, &b = points[j].at, &c = points[k].at;
  const dvec3 ca = a - c, cb = b - c, normal = cross(ca, cb), turn = cross(normal, c);
  // Barycentric coordinates of the origin's projection, times `area`.
  const double area = dot(normal, normal), of_a = -dot(turn, cb), of_b = dot(turn, ca);
  const double of_c = area - of_a - of_b;
  if (of_a > 0 && of_b > 0 && of_c > 0) {
    // A sliver no wider than the noise has no normal to trust, and is left to its edges.
    const double longest = maximum(dot(ca, ca), dot(cb, cb)),
                 least_area = mul(longest, relative_noise);
    if (COLLIDRA_UNLIKELY(area <= mul(least_area, least_area))) {
      simplex_point best = closest_on_segment(points, j, k);
      keep_nearer(best, closest_on_segment(points, i, k));
      keep_nearer(best, closest_on_segment(points, i, j));
      return best;
    }
    const double height = dot(normal, c), steps = height / area;
    return {normal * steps, mul(height, steps), 1U << i | 1U << j | 1U << k};
  }
  simplex_point best{c, infinity<double>, 1U << k};
  if (!(of_a > 0)) best = closest_on_segment(points, j, k);
  if (!(of_b > 0)) keep_nearer(best, closest_on_segment(points, i, k));
  if (!(of_c > 0)) keep_nearer(best, closest_on_segment(points, i, j));
  return best;
}

struct simplex {
  minkowski_point points[4];
  int count = 0;

  /// Drops the corners that have no bit.
  COLLIDRA_INLINE void keep(unsigned corners) {
    for (count = 0; corners != 0;) points[count++] = points[take_lowest_bit(corners)];
  }

  /// The target's point that goes with the point nearest to the origin, once only the corners
  /// around that point are kept.
  dvec3 witness() const { return nearest().on_target; }

  /// That point itself, as a blend of the corners.
  COLLIDRA_INLINE minkowski_point nearest() const {
    const minkowski_point& first = points[0];
    dvec3 edges[3] = {}, weights{0, 0, 0};
    for (int i = 1; i < count; ++i) edges[i - 1] = points[i].at - first.at;
    if (count == 2) {
      weights.x = -dot(first.at, edges[0]) / dot(edges[0], edges[0]);
    } else if (count > 2) {
      // Cramer's rule, with the normal as a triangle's third edge.
      const dvec3 normal = cross(edges[0], edges[1]), third = count == 3 ? normal : edges[2];
      weights =
          transposed_times({cross(edges[1], third), cross(third, edges[0]), normal}, first.at) /
          -dot(normal, third);
    }
    // In a sliver they are rough, but must still give a point of the target.
    minkowski_point sum = first;
    double left = 1;
    for (int i = 1; i < count; ++i) {
      const double weight = minimum(maximum(0.0, weights[i - 1]), left);
      sum.at = sum.at + edges[i - 1] * weight;
      sum.on_target = sum.on_target + (points[i].on_target - first.on_target) * weight;
      left -= weight;
    }
    return sum;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
