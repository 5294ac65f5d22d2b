// The Minkowski difference of two convex cores: every point of the shape less every point of the
// target. They overlap where it holds the origin.
#pragma once

#include "convex.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Curved sides are never reached exactly, so searches stop this near, as a part of their radius.
/// A normal is then within about its square root, and simplices keep half of their digits.
inline constexpr double curved_tolerance = 0x1p-34;
/// The same for a host that works in `float`: two of that type's epsilons.
inline constexpr double coarse_tolerance = 0x1p-22;

struct minkowski_point {
  dvec3 at;
  dvec3 on_target;  ///< Measured from the target's centre.
};

/// How two shapes lie. The witness point on the shape is `on_target + normal * gap`.
struct proximity {
  double gap;       ///< The distance, or minus the penetration depth.
  dvec3 normal;     ///< Of length 1, from the target toward the shape.
  dvec3 on_target;  ///< Measured from the target's centre.
  /// The facet that the target turns toward the shape, and the shape's, if a search came by them.
  std::uint32_t facets[2] = {no_facet, no_facet};
};

inline constexpr proximity out_of_reach{infinity<double>, {0, 1, 0}, {0, 0, 0}};

/// An offset this many times the noise has a direction that is right to 2^-26, and one of half as
/// many digits needs checking.
inline constexpr double least_sure_offset = 0x1p20;

struct minkowski_difference {
  const convex& target;
  const convex& shape;
  dvec3 offset;  ///< From the target's centre to the shape's.
  /// If not zero, the shape is all that it passes through as it moves this far.
  dvec3 sweep = {0, 0, 0};
  double radius;     ///< Of both together.
  double noise;      ///< Below this, a length is lost in rounding.
  double tolerance;  ///< A search ends when its bounds are this close.

  COLLIDRA_INLINE minkowski_difference(const convex& fixed, const convex& moved)
      : target(fixed),
        shape(moved),
        offset(moved.center - fixed.center),
        radius(fixed.radius + moved.radius),
        noise(mul(max_abs(abs(offset) + fixed.reach() + moved.reach()), relative_noise / 4)),
        tolerance(tolerance_for(fixed.is_coarse || moved.is_coarse)) {}

  COLLIDRA_INLINE double tolerance_for(bool is_coarse) const {
    return maximum(noise, mul(target.curved_radius() + shape.curved_radius(),
                              is_coarse ? coarse_tolerance : curved_tolerance));
  }

  /// An answer stands if it is proved to be this near, which leaves room for the proof's rounding.
  COLLIDRA_INLINE double allowance() const { return 4 * tolerance; }

  minkowski_difference reversed() const {
    minkowski_difference other(shape, target);
    other.offset = -offset;
    return other;
  }

  /// A point within it, from which searches start. A triangle's `center` may be far from it.
  COLLIDRA_INLINE dvec3 middle() const {
    if (target.kind != convex_kind::triangle) return offset;
    return offset - (target.axes.x + target.axes.y + target.axes.z) * (1.0 / 3);
  }

  /// Its point that lies least far along `direction`.
  COLLIDRA_INLINE minkowski_point lowest_along(const dvec3& direction) const {
    const dvec3 on_target = target.support(direction);
    const dvec3 at = offset + shape.support(-direction) - on_target;
    return {COLLIDRA_UNLIKELY(dot(direction, sweep) < 0) ? at + sweep : at, on_target};
  }

  /// The same, for all but the inner loops.
  COLLIDRA_NOINLINE minkowski_point support(const dvec3& direction) const {
    return lowest_along(direction);
  }

  /// How far the shape lies beyond the target along a unit vector, with their radii.
  double gap_along(const dvec3& normal) const { return dot(normal, support(normal).at) - radius; }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
