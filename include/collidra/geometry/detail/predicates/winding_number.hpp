// What one triangle adds to a point's winding number, decided exactly.
#pragma once

#include "line_triangle.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct winding_change {
  int sign;  ///< With which the ray passes through the triangle, or 0.
  bool is_on_triangle;
};

/// Casts a ray along +X. It starts an infinitely small step from `from` toward +Y, and a smaller
/// one toward +Z, so that it meets no edge or corner (Edelsbrunner and Muecke, "Simulation of
/// simplicity", 1990).
inline winding_change winding_step(const dvec3& from, const corners<double>& triangle) {
  constexpr winding_change missed{0, false}, on_triangle{0, true};
  const crossing where = find_crossing(from, {1, 0, 0}, triangle);
  if (!where.is_inside()) {
    if (where.barycentric[0] != 0 || where.barycentric[1] != 0 || where.barycentric[2] != 0)
      return missed;
    for (const dvec3& direction : {dvec3{0, 1, 0}, dvec3{0, 0, 1}}) {
      const crossing across = find_crossing(from, direction, triangle);
      if (across.is_inside() && across.t == 0) return on_triangle;
    }
    return missed;
  }
  if (where.t == 0) return on_triangle;
  const bool enters = where.determinant < 0;
  if ((where.t < 0) != enters) return missed;

  const dvec3 edges[] = {triangle.c - triangle.b, triangle.a - triangle.c, triangle.b - triangle.a};
  for (int i = 0; i < 3; ++i) {
    const double perturbed = edges[i].z != 0 ? -edges[i].z : edges[i].y;
    if (where.barycentric[i] == 0 && (perturbed < 0) != enters) return missed;
  }
  return {enters ? -1 : 1, false};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
