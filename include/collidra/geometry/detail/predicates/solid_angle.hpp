// What the open edges of a mesh add to its generalised winding number (Jacobson, Kavan and
// Sorkine-Hornung, "Robust inside-outside segmentation using generalized winding numbers", 2013).
//
// Draw a wall from each open edge toward -X, without end. The mesh less that wall is closed, and a
// ray along +X, which cannot meet the wall, counts its winding number. So the mesh's is that count
// plus the wall's solid angle over 4 pi.
#pragma once

#include <cstddef>

#include "../../../core/span.hpp"
#include "../../../simd/detail/quads.hpp"
#include "exact.hpp"

namespace collidra::detail {

/// Four open edges, as [end][axis][slot].
struct open_edge_block {
  double ends[2][3][4];
  /// How many more triangles run along each than against it. 0 in an unused slot.
  double excess[4];
};

inline namespace COLLIDRA_ISA {

/// Half the solid angle of an edge's wall is the argument of this number.
struct wall_phase {
  double real, imaginary;
};

/// The phase of an edge that the ray meets or all but meets. The side on which the ray passes is
/// decided exactly, and a tie as in `winding_step`, so that the angle jumps just where the count
/// does.
COLLIDRA_NOINLINE inline wall_phase exact_wall_phase(const dvec3& from, const dvec3& a,
                                                     const dvec3& b, double real) {
  const auto is_on_ray = [&](const dvec3& p) {
    return p.y == from.y && p.z == from.z && p.x > from.x;
  };
  double side =
      exact_determinant(as_exact({1, 0, 0}), exact_difference(a, from), exact_difference(b, from));
  if (is_on_ray(a) && is_on_ray(b)) return {1, 0};
  // From the ray's shifted start, an end that is on it lies toward -Y.
  if (is_on_ray(a) || is_on_ray(b)) {
    real = from.y - (is_on_ray(a) ? b.y : a.y);
    side = a.z - b.z;
  }
  const double tie = a.z != b.z ? a.z - b.z : b.y - a.y;
  if (side == 0) side = tie < 0 ? -smallest_normal<double> : smallest_normal<double>;
  return {real, -side};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../geometry/detail/predicates/solid_angle.inl"
#include "../../../simd/detail/each_backend.inl"
