// Whether a line passes through a triangle, decided exactly. That is what makes rays watertight.
#pragma once

#include "../../../core/mesh_view.hpp"
#include "../../../core/vec3.hpp"
#include "../../../simd/detail/triples.hpp"
#include "exact.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The bound on the relative error of a crossing's `t`.
inline constexpr double crossing_error = 0x1p-17;

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../geometry/detail/predicates/line_triangle.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The line `origin + t * direction` against a triangle. `t` and the barycentric coordinates are
/// not yet divided by `determinant`. Every sign is exact.
struct crossing {
  double determinant;  ///< Negative where the line comes from the front; 0 where it is parallel.
  double t;
  double barycentric[3];
  dvec3 normal;  ///< As long as twice the area, and not to be divided.

  bool is_inside() const {
    const double lowest = minimum(minimum(barycentric[0], barycentric[1]), barycentric[2]);
    const double highest = maximum(maximum(barycentric[0], barycentric[1]), barycentric[2]);
    // Inside means one sign only. The coordinates sum to the determinant, which is then not zero.
    return (lowest < 0) != (highest > 0);
  }
};

/// Error bounds: a term no larger than its bound must be computed exactly.
struct crossing_error_bounds {
  double determinant, t, barycentric;
};

/// Recomputes in exact arithmetic the terms that are within their error bounds.
COLLIDRA_NOINLINE inline crossing refine_crossing(crossing filtered,
                                                  const crossing_error_bounds& error_bound,
                                                  const dvec3& origin, const dvec3& direction,
                                                  const corners<double>& triangle) {
  const dvec3 points[] = {triangle.a, triangle.b, triangle.c, triangle.a, triangle.b};
  const exact_vec3 along = as_exact(direction);
  // Dividing by a small determinant would magnify a barycentric coordinate's error.
  const bool is_edge_on = abs(filtered.determinant) <= error_bound.determinant;
  for (int i = 0; i < 3; ++i) {
    if (!is_edge_on && abs(filtered.barycentric[i]) > error_bound.barycentric) continue;
    filtered.barycentric[i] = exact_determinant(along, exact_difference(points[i + 1], origin),
                                                exact_difference(points[i + 2], points[i + 1]));
  }
  if (!filtered.is_inside()) return filtered;

  const exact_vec3 ab = exact_difference(triangle.b, triangle.a);
  const exact_vec3 ac = exact_difference(triangle.c, triangle.a);
  if (is_edge_on) {
    filtered.determinant = exact_determinant(along, ab, ac);
    if (is_sliver_normal(filtered.normal, triangle.b - triangle.a, triangle.c - triangle.a))
      filtered.normal = exact_cross(ab, ac);
  }
  if (abs(filtered.t) <= error_bound.t) {
    filtered.t = exact_determinant(exact_difference(triangle.a, origin), ab, ac);
  }
  return filtered;
}

/// `determinant` and `t` mean something only if the result `is_inside()`.
COLLIDRA_NOINLINE inline crossing find_crossing(const dvec3& origin, const dvec3& direction,
                                                const corners<double>& triangle) {
  const baseline::filtered_crossing filtered(origin, direction, triangle);
  double terms[4], error_bounds[4];
  filtered.terms.store(terms);
  filtered.error_bounds.store(error_bounds);
  const auto [determinant, t, u, v] = terms;
  const crossing plain{determinant, t, {determinant - u - v, u, v}, vector_in(filtered.normal)};
  if (!filtered.is_uncertain() && abs(plain.barycentric[0]) > error_bounds[2]) return plain;
  return refine_crossing(plain, {error_bounds[0], error_bounds[1], error_bounds[2]}, origin,
                         direction, triangle);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
