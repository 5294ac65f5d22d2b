// The signed distance with its closest point and its direction, for one point or for many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "../../core/parallel_for.hpp"
#include "winding_number.hpp"

namespace collidra {

template <class Vec>
struct signed_hit {
  vector_t<Vec> point;
  scalar_t<Vec> distance;  ///< Negative inside.
  std::uint32_t triangle;
  /// The unit vector along which the signed distance grows, so out of the solid. On the surface it
  /// is the triangle's front normal, or zero if that has no area.
  vector_t<Vec> direction;
};

namespace detail {
inline namespace COLLIDRA_ISA {

template <class Index>
const Index& surface_of(const Index& index) {
  return index;
}

template <class Index, class Alloc>
const Index& surface_of(const winding_solid<Index, Alloc>& solid) {
  return solid.index();
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// What `closest_point` and `signed_distance` find, from one search. The target is an index over a
/// closed mesh, or a `winding_solid`.
template <class Target, class Vec = typename Target::vector_type, class Options = keep_all>
std::optional<signed_hit<Vec>> signed_closest_point(const Target& target, const Vec& point,
                                                    Options&& options = {}) {
  using namespace detail;
  static_assert(!is_scene<Target> && !is_convex_shape<Target>,
                "signed_closest_point takes an index or a winding_solid; ask a scene or a convex "
                "shape for its signed_distance or its separation");
  const auto& index = surface_of(target);
  require_query_types<plain_t<decltype(index)>, Vec>();
  const auto best = find_nearest_triangle(index_access::tree_of(index), from_host(point),
                                          borrow_options(options));
  if (best.key == no_key) return std::nullopt;
  const closest_hit<Vec> hit = to_closest_hit<Vec>(best);
  const bool is_in = is_inside(target, point, options);
  // An offset that is lost in rounding has no direction.
  const corners<double> triangle = widen(best.triangle);
  const double noise =
      mul(relative_noise,
          maximum(max_abs(triangle.a - best.from),
                  maximum(max_abs(triangle.b - best.from), max_abs(triangle.c - best.from))));
  const dvec3 outward = max_abs(best.offset) <= noise ? area_normal(triangle)
                        : is_in                       ? best.offset
                                                      : -best.offset;
  return signed_hit<Vec>{hit.point, is_in ? 0 - hit.distance : hit.distance, hit.triangle,
                         to_host<Vec>(without_minus_zero(normalized(outward)))};
}

/// Sets `hits[i]` to `signed_closest_point(target, points[i], options)`, on the host's threads.
/// Both are contiguous ranges, of vectors and of `std::optional<signed_hit<Vec>>`, and `hits` is at
/// least as long as `points`. A filter is called from all those threads.
template <class Target, class Points, class Hits, class Options = keep_all>
void signed_closest_point_batch(const Target& target, const Points& points, Hits&& hits,
                                const parallel_for& threads = {}, Options&& options = {}) {
  using namespace detail;
  static_assert(std::is_same_v<range_element_t<std::remove_reference_t<Hits>>,
                               decltype(signed_closest_point(target, *data_of(points)))>,
                "signed_closest_point_batch takes a range of vectors, and one of "
                "std::optional<signed_hit<Vec>> to fill");
  COLLIDRA_ASSERT(size_of(hits) >= size_of(points));
  const auto count = minimum<std::size_t>(size_of(points), size_of(hits));
  const std::size_t task_size = maximum<std::size_t>(64, count >> 16);
  const auto task_count = static_cast<std::uint32_t>((count + task_size - 1) / task_size);
  share_out(threads, task_count, [&](std::uint32_t task) {
    const std::size_t first = task * task_size;
    for (std::size_t i = first; i < minimum(first + task_size, count); ++i)
      data_of(hits)[i] = signed_closest_point(target, data_of(points)[i], options);
  });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
