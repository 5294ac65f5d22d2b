// The queries of an index, asked of a convex shape: a `sphere`, `capsule`, `box`, `cylinder`,
// `cone`, `posed_hull` or `scaled_hull`. It is solid, where a mesh is a surface. Its answers have
// `triangle == no_triangle`, and the filter, `faces` and `seams` of the options do not apply.
#pragma once

#include <cstddef>
#include <optional>

#include "../geometry/detail/convex/solids.hpp"
#include "closest_point.hpp"
#include "contacts.hpp"
#include "detail/shape/convex_pair.hpp"
#include "hull_shape.hpp"
#include "inside.hpp"
#include "raycast_batch.hpp"
#include "sweep.hpp"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// From a solid to a point. The gap is infinite if it is beyond `limit`, or if either is not valid.
COLLIDRA_LAZY proximity proximity_to_point(const convex& solid, const dvec3& point, double limit) {
  const convex probe = as_convex(capsule_shape{point, {0, 0, 0}, 0});
  if (!solid.is_valid() || !is_finite(point) || !(limit >= 0)) return out_of_reach;
  const minkowski_difference pair(solid, probe);
  proximity found = find_proximity(pair, limit);
  if (!is_within(pair, found.gap, limit)) return out_of_reach;
  if (abs(found.gap) <= pair.noise) found.gap = 0;
  return found;
}

/// False if they are more than `margin` apart.
COLLIDRA_LAZY bool find_penetration(const convex& target, const convex& shape, double margin,
                                    penetration& out) {
  const minkowski_difference pair(target, shape);
  const proximity found = find_proximity(pair, margin);
  out = {target.center + found.on_target, without_minus_zero(found.normal),
         0 - minimum(found.gap, margin)};
  return is_within(pair, found.gap, margin);
}

/// Starts `range` from the host's ray. Whatever is not valid is a miss.
template <class Target, class Vec>
COLLIDRA_INLINE ray_entry cast_ray(const Target& target, const ray<Vec>& probe, double max_distance,
                                   ray_range<scalar_t<Vec>>& range) {
  const auto solid = direct_solid_of<Vec>(target);
  if (!range.start(probe, max_distance) || !solid.is_valid()) return ray_misses;
  return solid.entry(
      {widen(range.origin) - solid.center, widen(range.direction), range.min_t, range.max_t});
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Where the ray enters. One that starts within, or on the surface, hits at its start: there
/// `front_face` is false, and the normal is against the ray. `u` and `v` are 0.
template <class Target, class Vec = detail::convex_vector_t<Target>, class Options = keep_all,
          detail::if_convex<Target> = 0>
std::optional<ray_hit<Vec>> raycast(const Target& target, const ray<Vec>& probe,
                                    Options&& options = {}) {
  using namespace detail;
  using scalar = scalar_t<Vec>;
  ray_range<scalar> range;
  const ray_entry entry = cast_ray(target, probe, borrow_options(options).max_distance, range);
  if (!is_finite(entry.t)) return std::nullopt;
  const dvec3 origin = widen(range.origin), direction = widen(range.direction);
  const dvec3 normal = normalized(entry.normal == dvec3{0, 0, 0} ? -direction : entry.normal);
  return isa_local<ray_hit<Vec>>{{static_cast<scalar>(entry.t) + 0, no_triangle, 0, 0,
                                  to_host<Vec>(origin + direction * entry.t),
                                  to_host<Vec>(without_minus_zero(normal)), entry.t > range.min_t}};
}

template <class Target, class Vec = detail::convex_vector_t<Target>, class Options = keep_all,
          detail::if_convex<Target> = 0>
bool raycast_any(const Target& target, const ray<Vec>& probe, Options&& options = {}) {
  using namespace detail;
  ray_range<scalar_t<Vec>> range;
  return is_finite(cast_ray(target, probe, borrow_options(options).max_distance, range).t);
}

/// A solid is hit once at most.
template <class Target, class Vec = detail::convex_vector_t<Target>, class Visitor,
          class Options = keep_all, detail::if_convex<Target> = 0>
void raycast_all(const Target& target, const ray<Vec>& probe, Visitor&& visit,
                 Options&& options = {}) {
  if (const auto hit = raycast(target, probe, options)) detail::report(visit, *hit);
}

template <class Target, class Rays, class Hits, class Options = keep_all,
          detail::if_convex<Target> = 0>
void raycast_batch(const Target& target, const Rays& rays, Hits&& hits, Options&& options = {}) {
  using namespace detail;
  const std::size_t count = checked_batch_size(rays, hits);
  for (std::size_t i = 0; i < count; ++i)
    data_of(hits)[i] = raycast(target, data_of(rays)[i], options);
}

/// A point that is within the shape is its own closest point, at distance 0.
template <class Target, class Vec = detail::convex_vector_t<Target>, class Options = keep_all,
          detail::if_convex<Target> = 0>
std::optional<closest_hit<Vec>> closest_point(const Target& target, const Vec& point,
                                              Options&& options = {}) {
  using namespace detail;
  const convex solid = convex_of<Vec>(target);
  const dvec3 from = widen(from_host(point));
  const proximity found = proximity_to_point(solid, from, borrow_options(options).max_distance);
  if (!is_finite(found.gap)) return std::nullopt;
  return closest_hit<Vec>{to_host<Vec>(found.gap > 0 ? solid.center + found.on_target : from),
                          static_cast<scalar_t<Vec>>(maximum(0.0, found.gap)), no_triangle};
}

/// Its surface counts.
template <class Target, class Vec = detail::convex_vector_t<Target>, class Options = keep_all,
          detail::if_convex<Target> = 0>
bool is_inside(const Target& target, const Vec& point, Options&& /*options*/ = {}) {
  using namespace detail;
  const auto solid = direct_solid_of<Vec>(target);
  const dvec3 offset = widen(from_host(point)) - solid.center;
  return solid.is_valid() && is_finite_sum(offset, 0) && solid.holds(offset);
}

/// The distance to its surface, negative inside. `max_distance` limits it on both sides.
template <class Target, class Vec = detail::convex_vector_t<Target>, class Options = keep_all,
          detail::if_convex<Target> = 0>
std::optional<scalar_t<Vec>> signed_distance(const Target& target, const Vec& point,
                                             Options&& options = {}) {
  using namespace detail;
  const double limit = borrow_options(options).max_distance;
  const double gap = proximity_to_point(convex_of<Vec>(target), widen(from_host(point)), limit).gap;
  if (!is_finite(gap) || gap < -limit) return std::nullopt;
  return isa_local<scalar_t<Vec>>{static_cast<scalar_t<Vec>>(gap)};
}

/// Whether they share a point. A shape that is wholly within the other does.
template <class Target, class Shape, class Options = keep_all, detail::if_convex<Target> = 0,
          detail::if_convex<Shape> = 0>
bool overlaps(const Target& target, const Shape& shape, Options&& /*options*/ = {}) {
  using namespace detail;
  const convex_pair pair = pair_of(target, shape);
  return pair.is_valid() && shapes_overlap(pair.difference());
}

/// The same as `overlaps(index, target)`.
template <class Target, class Index, class Options = keep_all, detail::if_convex<Target> = 0,
          std::enable_if_t<is_spatial_index_v<Index>, int> = 0>
bool overlaps(const Target& target, const Index& index, Options&& options = {}) {
  return overlaps(index, target, options);
}

/// Calls `visit(contact)` once at most, with the shortest way out. The point is on the target.
template <class Target, class Shape, class Visitor, class Options = keep_all,
          detail::if_convex<Target> = 0>
void for_each_contact(const Target& target, const Shape& shape, Visitor&& visit,
                      Options&& options = {}) {
  using namespace detail;
  const convex_pair pair = pair_of(target, shape, borrow_options(options).margin);
  penetration found;
  if (pair.is_valid() && find_penetration(pair.target, pair.shape, pair.margin, found))
    report(visit, make_contact<shape_vector_t<Shape>>(found, no_triangle));
}

/// The first touch as `shape` moves by `motion`. Resting on the target or sliding along it is none.
template <class Target, class Shape, class Options = keep_all,
          class Vec = detail::shape_vector_t<Shape>, detail::if_convex<Target> = 0>
std::optional<sweep_hit<Vec>> sweep(const Target& target, const Shape& shape,
                                    const detail::exactly<Vec>& motion, Options&& options = {}) {
  using namespace detail;
  require_shape_scalar<Vec, Target>();
  const dvec3 path = widen(from_host(motion));
  const convex_pair pair = pair_of(target, shape);
  const double limit = last_sweep_time(borrow_options(options).max_distance, path);
  if (!pair.is_valid() || !is_finite(path) || limit < 0) return std::nullopt;
  const impact found =
      find_impact(pair.difference(), make_motion<scalar_t<Vec>>(pair.shape, path), limit);
  if (!(found.time <= limit)) return std::nullopt;
  return make_sweep_hit<Vec>(
      found.time, {pair.target.center + found.on_target, found.normal, -found.time}, no_triangle);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
