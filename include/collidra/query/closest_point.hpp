// The nearest point of a mesh.
#pragma once

#include <cstdint>
#include <optional>

#include "../geometry/detail/narrow_phase/closest_point_triangle.hpp"
#include "../spatial/detail/traverse/walk.hpp"
#include "detail/shape/capsule_cull.hpp"
#include "options.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The best triangle so far, ranked by squared distance and then by key.
template <class T>
struct nearest_triangle {
  dvec3 from;
  double rank;
  triangle_key key = no_key;
  corners<T> triangle = {};
  dvec3 offset = {};  ///< From `from` to its nearest point.
  /// The pruning distance, squared: a little above `rank`, to allow for rounding in box distances.
  T limit = infinity<T>;

  nearest_triangle(const dvec3& point, double most_squared) : from(point) {
    set_rank(most_squared);
  }

  /// The squared distance, raised to nearly that of the triangle's own box. So pruning by boxes
  /// never skips the winner, and every index gives the same answer.
  static COLLIDRA_INLINE double rank_for(double squared, T own_box) {
    const double floor =
        mul(double{minimum(own_box, largest<T>)} - smallest_normal<T>, 1 - 0x1p-20);
    return rank_of<T>(maximum(squared, floor));
  }

  COLLIDRA_INLINE bool is_beaten_by(double other_rank, triangle_key other_key) const {
    return other_rank < rank || (other_rank == rank && other_key < key);
  }

  COLLIDRA_INLINE void take(double new_rank, triangle_key new_key, const corners<T>& corners,
                            const dvec3& new_offset) {
    set_rank(new_rank);
    offset = new_offset;
    key = new_key;
    triangle = corners;
  }

private:
  COLLIDRA_INLINE void set_rank(double value) {
    rank = value;
    const double padded = mul(value, 1 + 0x1p-18) + 2 * double{smallest_normal<T>};
    if (padded < limit && padded < largest<T>) limit = static_cast<T>(padded);
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../query/detail/point/distance_bounds.inl"
#include "../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../query/detail/point/closest_point.inl"
#include "../simd/detail/each_backend.inl"

namespace collidra {

template <class Vec>
struct closest_hit {
  vector_t<Vec> point;
  scalar_t<Vec> distance;
  std::uint32_t triangle;
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// Its key is `no_key` if there is none, or the input is bad.
template <class Source, class T, class Filter>
COLLIDRA_INLINE nearest_triangle<T> find_nearest_triangle(const Source& source,
                                                          const vec3<T>& point,
                                                          const query_options<Filter>& settings) {
  // The search goes a little farther, and the limit is applied to the distance as it is reported.
  const double reach = settings.max_distance * (1 + 0x1p-20);
  nearest_triangle<T> best(widen(point), reach * reach);
  if (!is_finite(point) || !(settings.max_distance >= 0)) return best;
  on_active_backend([&](auto tag) { find_nearest(tag, source, best, settings.filter); });
  if (static_cast<T>(length(best.offset)) > settings.max_distance) best.key = no_key;
  return best;
}

template <class Vec, class T>
COLLIDRA_INLINE closest_hit<Vec> to_closest_hit(const nearest_triangle<T>& best) {
  return {to_host<Vec>(clamped_to_bounds(widen(best.triangle), best.from + best.offset)),
          static_cast<T>(length(best.offset)), triangle_in(best.key)};
}

template <class Source, class Vec, class Filter>
optional_hit<Source, closest_hit<Vec>> closest_point_in(const Source& source, const Vec& point,
                                                        const query_options<Filter>& settings) {
  const auto best = find_nearest_triangle(source, from_host(point), settings);
  if (best.key == no_key) return std::nullopt;
  return located(source, best.key, to_closest_hit<Vec>(best));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The nearest point within `options.max_distance`; of several triangles as near, the one with the
/// lowest id. Nothing for a point that is not finite.
template <class Index, class Vec = typename Index::vector_type, class Options = keep_all,
          detail::if_index<Index> = 0>
std::optional<closest_hit<Vec>> closest_point(const Index& index, const Vec& point,
                                              Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  return closest_point_in(index_access::tree_of(index), point, borrow_options(options));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
