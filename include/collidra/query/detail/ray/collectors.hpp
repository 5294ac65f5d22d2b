// Ray collectors: closest hit, and any or all hits. Traversal hands a collector candidate hits.
// Exact arithmetic is slow, so it is used only where the error bounds leave the result undecided.
#pragma once

#include <cstdint>

#include "../../../geometry/detail/predicates/line_triangle.hpp"
#include "../../../geometry/shapes.hpp"
#include "../../options.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A triangle that the SIMD ray-triangle test could not rule out.
template <class T>
struct candidate_hit {
  const leaf_view<T>& leaf;
  unsigned lane;
  bool is_sure;  ///< Crossed after the traversal's start. If false, the members below are unset.
  bool is_front;
  T earliest, latest;  ///< Bounds on the hit's `t`.

  COLLIDRA_INLINE triangle_key key() const { return leaf.key(lane); }
  COLLIDRA_INLINE corners<T> triangle() const { return lane_of(leaf.triangles, lane); }
};

/// Rounds a hit's `t` to `T`. The result is never -0, and a negative `t` never underflows to zero.
template <class T>
COLLIDRA_INLINE T rounded_time(double time) {
  const T t = static_cast<T>(time) + 0;
  return COLLIDRA_UNLIKELY(time < 0) ? minimum(t, -nearest_to_zero<T>) : t;
}

template <class T>
struct exact_hit {
  T t;
  bool is_hit, is_front;
};

/// A ray and its range of `t`, which shrinks as a closest-hit query finds hits.
template <class T>
struct ray_range {
  // Aligned apart: one wide store across both would defeat store-to-load forwarding.
  alignas(16) vec3<T> origin;
  alignas(16) vec3<T> direction;
  T min_t, max_t;
  /// The range of the current traversal, which is never negative. If `min_t` is negative, a first
  /// traversal runs backward from the origin.
  T from, limit;
  bool is_backward;

  /// False if the ray can hit nothing.
  template <class Vec>
  COLLIDRA_INLINE bool start(const ray<Vec>& probe, double max_distance) {
    origin = from_host(probe.origin);
    direction = from_host(probe.direction);
    min_t = maximum(probe.min_t, -largest<T>);
    max_t = minimum(probe.max_t, largest<T>);
    if (COLLIDRA_UNLIKELY(max_distance != infinity<double>)) {
      const auto reach =
          static_cast<T>(minimum(time_to_cover(max_distance, widen(direction)), largest<T>));
      min_t = maximum(min_t, -reach);
      max_t = minimum(max_t, reach);
    }
    is_backward = min_t < 0;
    if (COLLIDRA_UNLIKELY(is_backward)) {
      set_times(maximum<T>(0, -max_t), -min_t);
    } else {
      set_times(min_t, max_t);
    }
    return is_finite(origin) && is_finite(direction) && max_abs(direction) > 0 && min_t <= max_t;
  }

  /// After a backward traversal, sets up the forward one. False if none is left to make.
  COLLIDRA_INLINE bool turn_forward() {
    if (max_t < 0) return false;
    is_backward = false;
    set_times(0, max_t);
    return true;
  }

  COLLIDRA_INLINE vec3<T> traversal_direction() const {
    return COLLIDRA_UNLIKELY(is_backward) ? -direction : direction;
  }

  COLLIDRA_INLINE void set_times(T start_time, T end_time) {
    from = start_time + 0;  // The sums turn -0 into 0.
    limit = end_time + 0;
  }

  COLLIDRA_NOINLINE crossing cross(const corners<T>& triangle) const {
    return find_crossing(widen(origin), widen(direction), widen(triangle));
  }

  COLLIDRA_NOINLINE crossing cross_with_unit_normal(const corners<T>& triangle) const {
    crossing where = cross(triangle);
    where.normal = normalized(where.normal);
    return where;
  }

  /// The exact test. A hit must be in range, and on the side of the origin being traversed.
  COLLIDRA_NOINLINE exact_hit<T> intersect_exactly(const corners<T>& triangle) const {
    const crossing where = cross(triangle);
    if (!where.is_inside()) return {0, false, false};
    const T t = rounded_time<T>(where.t / where.determinant);
    return {t, t >= min_t && t <= max_t && (t < 0) == is_backward, where.determinant < 0};
  }
};

/// What all ray collectors share: the range, back-face culling and the host's filter.
template <class T, class Filter>
struct ray_collector : ray_range<T> {
  static constexpr bool wants_nearest = false;

  const query_options<Filter>* options;

  template <class Vec>
  COLLIDRA_INLINE bool start(const ray<Vec>& probe, const query_options<Filter>& settings) {
    options = &settings;
    return ray_range<T>::start(probe, settings.max_distance);
  }

  COLLIDRA_INLINE bool surely_hits_before(const candidate_hit<T>& candidate, T end) const {
    return candidate.is_sure && candidate.latest < end && !this->is_backward;
  }

  COLLIDRA_INLINE bool counts(triangle_key key, bool is_front) const {
    return side_counts(options->faces, is_front) && keeps(options->filter, key);
  }

  COLLIDRA_INLINE bool is_hit(const candidate_hit<T>& candidate) const {
    if (surely_hits_before(candidate, this->max_t))
      return counts(candidate.key(), candidate.is_front);
    const exact_hit<T> exact = this->intersect_exactly(candidate.triangle());
    return exact.is_hit && counts(candidate.key(), exact.is_front);
  }
};

/// Hands each hit to `take`, until it returns false.
template <class T, class Filter, class Take>
struct all_hits_collector : ray_collector<T, Filter> {
  const Take* take;

  COLLIDRA_INLINE bool consider(const candidate_hit<T>& candidate) {
    return !this->is_hit(candidate) || (*take)(static_cast<const ray_range<T>&>(*this), candidate);
  }
};

/// The backward traversal, if there is one, and then the forward one. Returns false if the
/// collector ended either early. A loop here would slow the common case.
template <class Tag, class Source, class Collector>
COLLIDRA_INLINE bool trace_both_ways(Tag backend, const Source& source, Collector& collector) {
  if (COLLIDRA_UNLIKELY(collector.is_backward)) {
    if (!trace(backend, source, collector)) return false;
    if (!collector.turn_forward()) return true;
  }
  return trace(backend, source, collector);
}

/// Returns false if `take` did.
template <class Tag, class Source, class Vec, class Filter, class Take>
COLLIDRA_INLINE bool find_hits(Tag backend, const Source& source, const ray<Vec>& probe,
                               const query_options<Filter>& options, const Take& take) {
  all_hits_collector<scalar_t<Vec>, Filter, Take> collector;
  collector.take = &take;
  return !collector.start(probe, options) || trace_both_ways(backend, source, collector);
}

/// Keeps the closest hit, whose `t` is known to lie between `earliest` and `max_t`.
template <class T, class Filter>
struct closest_hit_collector : ray_collector<T, Filter> {
  static constexpr bool wants_nearest = true;

  T earliest;
  triangle_key key;
  corners<T> triangle;

  template <class Vec>
  COLLIDRA_INLINE bool start(const ray<Vec>& probe, const query_options<Filter>& settings) {
    const bool can_hit = ray_collector<T, Filter>::start(probe, settings);
    earliest = this->max_t;
    key = no_key;
    return can_hit;
  }

  COLLIDRA_INLINE bool consider(const candidate_hit<T>& candidate) {
    if (COLLIDRA_UNLIKELY(!this->surely_hits_before(candidate, earliest))) {
      consider_exactly(candidate.leaf.triangles, candidate.lane, candidate.key());
    } else if (this->counts(candidate.key(), candidate.is_front)) {
      keep(candidate.triangle(), candidate.key(), candidate.earliest, candidate.latest);
    }
    return true;
  }

private:
  COLLIDRA_INLINE void keep(const corners<T>& hit, triangle_key hit_key, T no_sooner, T no_later) {
    earliest = no_sooner;
    this->max_t = no_later;
    if (!this->is_backward) this->limit = no_later;
    key = hit_key;
    triangle = hit;
  }

  COLLIDRA_NOINLINE void consider_exactly(const triangles8<T>& triangles, unsigned lane,
                                          triangle_key other_key) {
    const corners<T> other = lane_of(triangles, lane);
    const exact_hit<T> exact = this->intersect_exactly(other);
    if (!exact.is_hit || !this->counts(other_key, exact.is_front)) return;
    if (exact.t >= earliest && earliest != this->max_t) {
      earliest = this->max_t = this->limit = this->intersect_exactly(triangle).t;
    }
    if (exact.t < earliest || (exact.t == earliest && other_key < key))
      keep(other, other_key, exact.t, exact.t);
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
