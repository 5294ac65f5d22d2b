// What a tick's hits leave of a character's velocity.
#pragma once

#include "hits.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A character's velocity in parts: what it asks for, and its momentum across and along `up`.
struct velocity_parts {
  dvec3 walk, drift;
  double climb;
};

/// What is left after a tick's hits. `rise` is the speed at which it really rose.
COLLIDRA_LAZY velocity_parts after_hits(velocity_parts v, const hit_list& hits,
                                        const slope_limit& slopes, double rise) {
  clip_planes walls;
  for (const hit_list::hit& hit : hits) {
    if (hit.kind == hit_kind::ceiling) v.climb = minimum(v.climb, 0);
    if (hit.kind != hit_kind::wall) continue;
    // An overhang takes as much of the climb as it took of this tick's rise.
    if (slopes.rise(hit.normal) < -0x1p-4 && v.climb > 0) v.climb = clamped(rise, 0, v.climb);
    if (!walls.is_full()) walls.add(normalized(slopes.horizontal(hit.normal)));
  }
  return {walls.clip(v.walk), walls.clip(v.drift), v.climb};
}

/// A falling velocity, turned down the steep slopes that it met.
COLLIDRA_LAZY dvec3 down_slopes(const dvec3& falling, const hit_list& hits) {
  clip_planes surfaces;
  for (const hit_list::hit& hit : hits) {
    if (hit.kind == hit_kind::wall && !surfaces.is_full()) surfaces.add(hit.normal);
  }
  return surfaces.clip(falling);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
