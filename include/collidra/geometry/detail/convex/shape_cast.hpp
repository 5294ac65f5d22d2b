// When a moving convex shape first touches another (van den Bergen, "Ray casting against general
// convex objects with application to continuous collision detection", 2004).
#pragma once

#include "proximity.hpp"
#include "ray_round.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct impact {
  double time;      ///< Infinite for none, and minus the depth where the shape starts inside.
  dvec3 normal;     ///< Of length 1, from the target toward the shape.
  dvec3 on_target;  ///< Measured from the target's centre.
};

inline constexpr impact no_impact{infinity<double>, {0, 1, 0}, {0, 0, 0}};

enum class cast_outcome : std::uint8_t { misses, hits, undecided };

/// GJK on a shape that advances to each separating plane that is found. It never passes the target.
struct advancing_search {
  simplex corners;  ///< Of the difference as it is at `time`.
  double time = 0;
  dvec3 normal = {0, 0, 0};     ///< Of the last plane; zero if the shapes meet from the start.
  dvec3 on_target = {0, 0, 0};  ///< Where its core is nearest at `time`.

  /// False if they do not meet by the time `limit`.
  COLLIDRA_LAZY COLLIDRA_INLINE bool run(const minkowski_difference& pair, const dvec3& path,
                                         double limit);

  /// Whether the origin is more than `margin` within the edges of a face of the difference.
  bool lands_on_face(double margin) const {
    if (corners.count != 3) return false;
    for (int i = 0; i < 3; ++i) {
      const dvec3 &from = corners.points[i].at, edge = corners.points[(i + 1) % 3].at - from;
      const double inset = dot(normal, cross(from, edge));
      if (!(mul(inset, inset) > mul(mul(margin, margin), dot(edge, edge)))) return false;
    }
    return true;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../geometry/detail/gjk/portal.inl"
#include "../../../simd/detail/each_backend.inl"
#define COLLIDRA_KERNEL "../../geometry/detail/convex/shape_cast.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Goes on from where a sliver misled the search, by distances that are proved (conservative
/// advancement: Mirtich, "Impulse-based dynamic simulation of rigid body systems", 1996).
COLLIDRA_LAZY COLLIDRA_NOINLINE bool advance_carefully(const minkowski_difference& pair,
                                                       const dvec3& path, double limit,
                                                       advancing_search& search) {
  search.corners.count = 0;
  minkowski_difference moved = pair;
  for (int step = 0; step < most_gjk_steps; ++step) {
    moved.offset = pair.offset + path * search.time;
    const proximity cores = search_cores(moved, infinity<double>);
    search.on_target = cores.on_target;
    const double gap = moved.gap_along(cores.normal), approach = -dot(cores.normal, path);
    if (!(gap > pair.noise)) break;
    if (!(approach > 0)) return false;
    search.normal = cores.normal;
    search.time += gap / approach;
    if (search.time > limit) return false;
  }
  return true;
}

template <int>
COLLIDRA_INLINE bool advancing_search::run(const minkowski_difference& pair, const dvec3& path,
                                           double limit) {
  const bool may_meet = on_active_backend([&](auto tag) {
    // GJK is the quicker to tell that shapes are moving apart.
    const cast_outcome outcome = pair.radius == 0 && dot(pair.middle(), path) < 0
                                     ? run_portal(tag, pair, path, limit, *this)
                                     : cast_outcome::undecided;
    return outcome == cast_outcome::undecided ? run_advancing(tag, pair, path, limit, *this)
                                              : outcome == cast_outcome::hits;
  });
  if (!may_meet) return false;
  // A plane has kept them apart until `time`. A point of the difference proves that they touch
  // then.
  const minkowski_point nearest = corners.nearest();
  const double most = pair.radius + pair.allowance();
  on_target = nearest.on_target;
  return dot(nearest.at, nearest.at) <= mul(most, most) ||
         advance_carefully(pair, path, limit, *this);
}

/// Whether a plane keeps the shapes apart, but for rounding, all along the motion.
inline bool stays_clear_along(const minkowski_difference& pair, const dvec3& normal,
                              const sweep_motion& motion) {
  return -dot(normal, motion.path) <= motion.least_approach &&
         pair.gap_along(normal) >= -(motion.least_depth + pair.noise);
}

/// The radius of a ball about a shape's centre that is within its core, or 0 if none is known.
COLLIDRA_INLINE double inner_radius(const convex& shape) {
  if (!shape.is_rigid || shape.kind == convex_kind::hull) return 0;
  return minimum(minimum(shape.half.x, shape.half.y), shape.half.z) / 4;
}

/// True only if the cores overlap by more than `depth`. They do if they still meet when both are
/// shrunk a little, which is to move them apart, and GJK tells that far sooner than EPA would.
COLLIDRA_LAZY bool surely_overlap(minkowski_difference pair, double depth) {
  constexpr double shrinkage = 0x1p-9;
  if (!(mul(inner_radius(pair.target) + inner_radius(pair.shape), shrinkage) > 2 * depth))
    return false;
  pair.offset = pair.offset * (1 + shrinkage);
  pair.sweep = pair.sweep * (1 + shrinkage);
  gjk_search search;
  return search.run(pair, pair.noise, pair.noise) == gjk_outcome::within;
}

/// Whether a shape that touches at `time` only slides by, as a crate does from one block of a floor
/// to the next. If any plane lets it, the shortest way out of all that it sweeps is across that
/// one.
COLLIDRA_LAZY COLLIDRA_NOINLINE bool only_grazes(const minkowski_difference& pair,
                                                 const sweep_motion& motion, double time) {
  const dvec3 size = pair.target.reach() + pair.shape.reach();
  minkowski_difference swept = pair;
  swept.sweep = motion.path * time + normalized(motion.path) * length(size);
  swept.noise = maximum(pair.noise, mul(max_abs(swept.sweep), relative_noise / 4));
  swept.tolerance = maximum(pair.tolerance, swept.noise);
  const double drift = mul(motion.least_approach, max_abs(swept.sweep) / max_abs(motion.path));
  if (surely_overlap(swept, motion.least_depth + drift + swept.noise)) return false;
  const dvec3 normal = search_cores(swept, infinity<double>).normal;
  // A search stops short on a curved shape, so the normal of its flat end is tried as it stands.
  const auto clears_end = [&](const convex& shape) {
    if (!shape.is_curved()) return false;
    const dvec3 axis = shape.world_normal({0, 1, 0});
    return stays_clear_along(pair, dot(axis, normal) < 0 ? -axis : axis, motion);
  };
  return stays_clear_along(pair, normal, motion) || clears_end(pair.target) ||
         clears_end(pair.shape);
}

/// The first touch up to the time `limit`. A shape that rests on the target, or slides along it,
/// does not run into it.
COLLIDRA_LAZY COLLIDRA_NOINLINE impact find_impact(const minkowski_difference& pair,
                                                   const sweep_motion& motion, double limit) {
  advancing_search search;
  const bool is_round = pair.radius > mul(pair.noise, least_sure_offset);
  if (is_round && pair.target.kind == convex_kind::segment &&
      pair.shape.kind == convex_kind::segment) {
    search.time = time_to_parallelogram({pair.offset, motion.path, 0, limit}, pair.target.axes.y,
                                        pair.shape.axes.y, pair.radius);
    if (!is_finite(search.time)) return no_impact;
    if (mul(search.time, max_abs(motion.path)) <= pair.noise) search.time = 0;
  } else if (!search.run(pair, motion.path, limit)) {
    return no_impact;
  }
  impact found{search.time, search.normal, {0, 0, 0}};
  if (search.time == 0) {
    const proximity start = find_proximity(pair, infinity<double>);
    if (start.gap < -(motion.least_depth + pair.noise))
      return {start.gap, start.normal, start.on_target};
    found = {0, start.normal, start.on_target};
  } else if (is_round) {
    // The search's last plane is right only to the square root of its tolerance on a round side.
    minkowski_difference arrived = pair;
    arrived.offset = pair.offset + motion.path * search.time;
    const proximity touching = find_proximity(arrived, infinity<double>);
    found = {search.time, touching.normal, touching.on_target};
  } else {
    found.on_target = search.on_target + search.normal * pair.target.radius;
  }
  const double approach = -dot(found.normal, motion.path);
  if (approach <= motion.least_approach) return no_impact;

  // A path that enters a ball at an angle a goes r a^2 / 2 deep, or more.
  const double margin = 4 * (motion.least_depth + pair.noise);
  // On a curved side, a face of the simplex says little about a shallow approach.
  const bool is_flat_enough = pair.tolerance == pair.noise || 8 * approach > max_abs(motion.path);
  const bool is_square_on =
      mul(approach, approach) * pair.radius > margin * dot(motion.path, motion.path) ||
      (search.time > 0 && is_flat_enough && search.lands_on_face(margin));
  return is_square_on || !only_grazes(pair, motion, found.time) ? found : no_impact;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
