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

/// Four open edges, as [end][axis][slot]. An unused slot has an edge of no length.
struct open_edge_block {
  double ends[2][3][4];

  COLLIDRA_INLINE dvec3 end(int which, unsigned slot) const {
    return {ends[which][0][slot], ends[which][1][slot], ends[which][2][slot]};
  }
};

inline namespace COLLIDRA_ISA {

/// Half the solid angle of an edge's wall is the argument of this number.
struct wall_phase {
  double real, imaginary;
};

/// `atan2`, to within 2^-50, and pi on the negative real axis. By Taylor's series, because the last
/// bit of the C library's varies between platforms.
inline double argument_of(const wall_phase& phase) {
  const double x = abs(phase.real), y = abs(phase.imaginary);
  const double low = minimum(x, y), high = maximum(x, y);
  const bool is_wide = low > mul(high, 0.4142);  // About the tangent of pi / 8.
  const double t = is_wide ? (low - high) / (low + high) : low / high;
  double series = 0;
  for (int n = 35; n > 0; n -= 2) series = 1.0 / n - mul(mul(t, t), series);
  double angle = mul(t, series) + (is_wide ? pi / 4 : 0);
  if (x < y) angle = pi / 2 - angle;
  if (phase.real < 0) angle = pi - angle;
  return phase.imaginary < 0 ? -angle : angle;
}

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
  if (side != 0) return {real, -side};
  // The point is on an edge, which can only be that of a triangle without area.
  if (real == 0) return {1, 0};
  const double tie = a.z != b.z ? a.z - b.z : b.y - a.y;
  return {real < 0 ? -1.0 : 1.0, tie < 0 ? 0x1p-60 : -0x1p-60};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../geometry/detail/predicates/solid_angle.inl"
#include "../../../simd/detail/each_backend.inl"
