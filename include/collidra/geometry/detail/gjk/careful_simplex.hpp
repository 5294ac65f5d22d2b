// The point of a simplex that is nearest to the origin, however thin the simplex is. It is for the
// few searches whose quick answer cannot be proved. Two things make it right where those are not:
// its cross products keep all their digits, and it never compares distances. Those change with the
// square of a direction's error, and so tie while half of the direction's digits are still wrong.
#pragma once

#include "../predicates/exact.hpp"
#include "simplex.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// `cross(b - a, c - a)`, within a few roundings of its own length.
COLLIDRA_NOINLINE inline dvec3 careful_normal(const dvec3& a, const dvec3& b, const dvec3& c) {
  // The edges at the bluntest corner cancel least, and are enough for a needle.
  const dvec3 edges[4] = {b - a, c - b, a - c, b - a};
  for (int i = 0; i < 3; ++i) {
    const dvec3 plain = cross(edges[i], edges[i + 1]);
    if (max_abs(plain) > max_abs(edges[i]) * max_abs(edges[i + 1]) * 0x1p-3) return plain;
  }
  // Twice the digits are enough for any triangle that is wider than a few roundings.
  const exact_vec3 u = exact_difference(b, a), v = exact_difference(c, a);
  const auto product = [&](int i, int j) {
    const two_terms &x = u.axes[i], &y = v.axes[j], both = exact_product(x.value, y.value);
    return two_terms{both.value, both.error + (mul(x.value, y.error) + mul(x.error, y.value))};
  };
  const auto component = [&](int i, int j) {
    const two_terms left = product(i, j), right = product(j, i);
    return (left.value - right.value) + (left.error - right.error);
  };
  const dvec3 normal{component(1, 2), component(2, 0), component(0, 1)};
  return max_abs(normal) > max_abs(edges[0]) * max_abs(edges[2]) * 0x1p-50 ? normal
                                                                           : exact_cross(u, v);
}

/// The origin's projection on a vertex, an edge or a face of a simplex.
struct simplex_foot {
  dvec3 direction;  ///< From the origin. Of length 1, unless the distance is 0.
  double distance;
  dvec3 on_target;
  unsigned corners;  ///< A bit for each.
  /// How far another corner lies toward the origin, along the direction. It is 0 but for rounding
  /// at the nearest point, and no less than the distance if the simplex holds the origin.
  double undercut;
};

/// The foot that is least undercut.
COLLIDRA_NOINLINE inline simplex_foot nearest_foot(const simplex& shape) {
  simplex_foot best{{0, 0, 0}, 0, shape.points[0].on_target, 1, infinity<double>};
  const auto offer = [&](unsigned corners, const dvec3& way, const dvec3& on_target) {
    const dvec3 direction = normalized(way), &own = shape.points[lowest_bit(corners)].at;
    double undercut = 0;
    for (int i = 0; i < shape.count; ++i) {
      if ((corners >> i & 1) == 0)
        undercut = maximum(undercut, dot(direction, own - shape.points[i].at));
    }
    if (undercut < best.undercut)
      best = {direction, dot(direction, own), on_target, corners, undercut};
  };
  dvec3 turns[4][4];
  for (int k = 0; k < shape.count; ++k) {
    const minkowski_point& c = shape.points[k];
    offer(1U << k, c.at, c.on_target);
    for (int j = 0; j < k; ++j) {
      const minkowski_point& b = shape.points[j];
      const dvec3 edge = c.at - b.at;
      turns[j][k] = careful_normal({0, 0, 0}, b.at, c.at);
      if (const double along = -dot(b.at, edge); along > 0 && dot(c.at, edge) > 0) {
        offer(1U << j | 1U << k, cross(edge, turns[j][k]),
              b.on_target + (c.on_target - b.on_target) * (along / dot(edge, edge)));
      }
      for (int i = 0; i < j; ++i) {
        const minkowski_point& a = shape.points[i];
        const dvec3 normal = normalized(careful_normal(a.at, b.at, c.at));
        const double of_a = dot(normal, turns[j][k]), of_b = -dot(normal, turns[i][k]),
                     of_c = dot(normal, turns[i][j]), sum = of_a + of_b + of_c;
        if (!(of_a > 0 && of_b > 0 && of_c > 0)) continue;
        offer(1U << i | 1U << j | 1U << k, dot(normal, a.at) < 0 ? -normal : normal,
              a.on_target * (of_a / sum) + b.on_target * (of_b / sum) + c.on_target * (of_c / sum));
      }
    }
  }
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
