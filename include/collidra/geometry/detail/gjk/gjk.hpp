// The distance between two convex cores (Gilbert, Johnson and Keerthi, "A fast procedure for
// computing the distance between complex objects in three-dimensional space", 1988).
#pragma once

#include <cstdint>

#include "simplex.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Flat-sided shapes take about five steps, and curved ones up to about forty.
inline constexpr int most_gjk_steps = 96;

enum class gjk_outcome : std::uint8_t {
  beyond,    ///< The cores are farther apart than the limit.
  within,    ///< They are no farther apart than what is enough.
  measured,  ///< `closest` is their offset, to within the tolerance.
  stalled,   ///< It is as near as rounding allows, but its direction is less sure.
};

struct gjk_search {
  simplex corners;
  simplex_point closest;
  bool is_well_within;  ///< Whether the corners hold the origin by more than rounding.

  /// Ends early once the distance is known to be above `limit`, or at most `enough`. That must be
  /// no less than the pair's noise.
  COLLIDRA_INLINE gjk_outcome run(const minkowski_difference& pair, double limit, double enough);

  /// After `within`. A sliver can seem to hold the origin, and yet miss it by up to its own width.
  COLLIDRA_INLINE bool proves_overlap(const minkowski_difference& pair) const {
    return is_well_within || max_abs(corners.nearest().at) <= 2 * pair.noise;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../geometry/detail/gjk/support_map.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/gjk/simplex.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/gjk/gjk.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE gjk_outcome gjk_search::run(const minkowski_difference& pair, double limit,
                                            double enough) {
  return on_active_backend([&](auto tag) { return run_gjk(tag, pair, limit, enough, *this); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
