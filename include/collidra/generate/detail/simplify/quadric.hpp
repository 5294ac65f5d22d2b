// Error quadrics (Garland and Heckbert 1997). They order and place collapses, and prove nothing.
#pragma once

#include "../../../core/vec3.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

/// The weighted sum of squared distances to planes, x.A.x + 2 b.x + c. Each vertex measures x from
/// itself, so no precision is lost far from the origin.
struct quadric {
  dvec3 diagonal;  ///< Of A: xx, yy, zz.
  dvec3 mixed;     ///< Of A: yz, zx, xy.
  dvec3 b;
  double c;

  /// Of a plane through the origin.
  static quadric of_plane(const dvec3& unit, double weight) {
    const dvec3 w = unit * weight;
    return {{mul(w.x, unit.x), mul(w.y, unit.y), mul(w.z, unit.z)},
            {mul(w.y, unit.z), mul(w.z, unit.x), mul(w.x, unit.y)},
            {0, 0, 0},
            0};
  }

  double weight() const { return diagonal.x + diagonal.y + diagonal.z; }

  quadric plus(const quadric& other) const {
    return {diagonal + other.diagonal, mixed + other.mixed, b + other.b, c + other.c};
  }

  COLLIDRA_INLINE dvec3 times(const dvec3& x) const {
    return {dot({diagonal.x, mixed.z, mixed.y}, x), dot({mixed.z, diagonal.y, mixed.x}, x),
            dot({mixed.y, mixed.x, diagonal.z}, x)};
  }

  COLLIDRA_INLINE double at(const dvec3& x) const {
    return maximum(dot(times(x) + b + b, x) + c, 0);
  }

  /// The same function, measured from `origin`.
  COLLIDRA_INLINE quadric from(const dvec3& origin) const {
    const dvec3 slope = times(origin) + b;
    return {diagonal, mixed, slope, dot(slope + b, origin) + c};
  }

  /// Where it is least, given a slight pull to `start` that settles flat and straight places.
  dvec3 least_near(const dvec3& start) const {
    if (!(weight() > 0x1p-500)) return start;
    const double unit = 1 / weight(), pull = 0x1p-12;
    const dvec3 d = diagonal * unit + dvec3{pull, pull, pull}, m = mixed * unit;
    const dvec3 x{d.x, m.z, m.y}, y{m.z, d.y, m.x}, z{m.y, m.x, d.z};
    const dvec3 slope = (times(start) + b) * unit, first = cross(y, z);
    const dvec3 step{dot(first, slope), dot(cross(z, x), slope), dot(cross(x, y), slope)};
    return start - step * (1 / dot(x, first));
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
