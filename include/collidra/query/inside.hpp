// Inside or outside of a closed mesh.
#pragma once

#include <cstdint>
#include <optional>

#include "../geometry/detail/predicates/winding_number.hpp"
#include "candidates.hpp"
#include "closest_point.hpp"
#include "raycast.hpp"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// Computes a winding number, by summing the signed crossings of a ray along +X.
template <class T, class Filter>
struct winding_collector {
  static constexpr bool wants_nearest = false;

  vec3<T> origin;
  Filter& filter;
  T from = 0, limit = infinity<T>;
  std::int64_t winding = 0;

  static vec3<T> traversal_direction() { return {1, 0, 0}; }

  /// Stops the walk if the point is on the triangle.
  bool consider(const candidate_hit<T>& candidate) {
    if (!keeps(filter, candidate.key())) return true;
    if (candidate.is_sure) {
      winding += candidate.is_front ? -1 : 1;
      return true;
    }
    const winding_change step = winding_step(widen(origin), widen(candidate.triangle()));
    winding += step.sign;
    return !step.is_on_triangle;
  }
};

/// Whether any triangle reaches the point's x or lower. This rejects points outside an open mesh's
/// bounds: only from the -X side can their ray cross the mesh and give a winding number.
template <class Source, class T, class Filter>
bool has_surface_behind(const Source& source, const vec3<T>& point, Filter& filter) {
  const auto is_dropped = [&](const leaf_view<T>& leaf, unsigned lane) {
    return !keeps(filter, leaf.key(lane));
  };
  const auto has_any = [&](const bounds<T>& box) {
    return !on_active_backend(
        [&](auto tag) { return find_candidates(tag, source, box, is_dropped); });
  };
  // For a closed mesh the first, thin box is enough, and it is cheap whatever the filter keeps.
  constexpr T most = largest<T>;
  return has_any({{-most, point.y, point.z}, point}) ||
         has_any({{-most, -most, -most}, {point.x, most, most}});
}

/// The signed crossings of the ray from a finite point. False if the point is on the surface.
template <class Source, class T, class Filter>
COLLIDRA_INLINE bool count_crossings(const Source& source, const vec3<T>& point, Filter& filter,
                                     std::int64_t& crossings) {
  winding_collector<T, Filter> collector{point, filter};
  const bool is_off_surface =
      on_active_backend([&](auto tag) { return trace(tag, source, collector); });
  crossings = collector.winding;
  return is_off_surface;
}

template <class Source, class T, class Filter>
COLLIDRA_INLINE bool winds_around(const Source& source, const vec3<T>& point, Filter& filter) {
  if (!is_finite(point)) return false;
  std::int64_t crossings = 0;
  return !count_crossings(source, point, filter, crossings) ||
         (crossings != 0 && has_surface_behind(source, point, filter));
}

/// The distance of a point's `nearest`, negative if the point is inside the target.
template <class Target, class Hit, class Vec, class Options>
std::optional<scalar_t<Vec>> distance_with_sign(const Target& target,
                                                const std::optional<Hit>& nearest, const Vec& point,
                                                Options& options) {
  if (!nearest) return std::nullopt;
  return isa_local<scalar_t<Vec>>{is_inside(target, point, options) ? 0 - nearest->distance
                                                                    : nearest->distance};
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Whether a closed mesh winds around the point, or the point is on its surface. Exact. A cavity is
/// outside, and so is all that lies outside the mesh's bounds. Within the bounds of an open mesh
/// the answer means nothing: ask a `winding_solid` instead.
template <class Index, class Vec = typename Index::vector_type, class Options = keep_all,
          detail::if_index<Index> = 0>
bool is_inside(const Index& index, const Vec& point, Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  return winds_around(index_access::tree_of(index), from_host(point),
                      borrow_options(options).filter);
}

/// The distance that `closest_point` finds, negative where the point `is_inside` a closed mesh.
template <class Index, class Vec = typename Index::vector_type, class Options = keep_all,
          detail::if_index<Index> = 0>
std::optional<scalar_t<Vec>> signed_distance(const Index& index, const Vec& point,
                                             Options&& options = {}) {
  return detail::distance_with_sign(index, closest_point(index, point, options), point, options);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
