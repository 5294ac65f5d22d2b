// The point of a hull that lies farthest along a direction: by a scan, and for a large hull by hill
// climbing from there (van den Bergen, "Collision Detection in Interactive 3D Environments", 2004).
#pragma once

#include <cstdint>

#include "../../../core/detail/tolerances.hpp"
#include "../../../simd/detail/triples.hpp"
#include "hull_view.hpp"

#define COLLIDRA_KERNEL "../../geometry/detail/convex/hull_support.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The first of the numbers offered with the highest score, found without a branch.
struct highest_score {
  std::uint32_t number;
  double score = -infinity<double>;

  COLLIDRA_INLINE void offer(std::uint32_t other, double its_score) {
    number ^= (number ^ other) & (0 - std::uint32_t{score < its_score});
    score = maximum(score, its_score);
  }
};

/// Rounding can hide the rise of an edge that is tiny or all but level. But the points above any
/// height are connected, so the highest is reached through those within `noise` of the best so far.
COLLIDRA_NOINLINE inline std::uint32_t cross_plateau(const hull_view& hull, const dvec3& direction,
                                                     highest_score best, double noise) {
  constexpr unsigned capacity = 16;
  std::uint32_t plateau[capacity] = {best.number};
  unsigned count = 1;
  for (unsigned i = 0; i < count; ++i) {
    for (const std::uint32_t neighbor : hull.neighbors[plateau[i]]) {
      const double height = dot(direction, hull.points[neighbor]);
      if (height < best.score - noise) continue;
      unsigned place = 0;
      while (place < count && plateau[place] != neighbor) ++place;
      if (place < count) continue;
      if (count == capacity) {
        for (std::uint32_t point = 0; point < hull.point_count; ++point)
          best.offer(point, dot(direction, hull.points[point]));
        return best.number;
      }
      plateau[count++] = neighbor;
      best.offer(neighbor, height);
    }
  }
  return best.number;
}

/// The direction is in the hull's own axes.
inline std::uint32_t support_vertex(const hull_view& hull, const dvec3& direction) {
  std::uint32_t start =
      on_active_backend([&](auto tag) { return scan_for_support(tag, hull, direction); });
  start = start * hull.stride < hull.point_count ? start * hull.stride : 0;
  if (hull.stride == 1) return start;

  const double noise = mul(mul(max_abs(direction), hull.radius), relative_noise / 16);
  for (highest_score best{start, dot(direction, hull.points[start])};;) {
    highest_score next{best.number};
    for (const std::uint32_t neighbor : hull.neighbors[best.number])
      next.offer(neighbor, dot(direction, hull.points[neighbor]));
    if (!(next.score > best.score - noise)) return best.number;
    if (next.score <= best.score) return cross_plateau(hull, direction, best, noise);
    best = next;
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
