// Shape casts: a convex shape moved along a straight line until it meets a mesh.
#pragma once

#include <cstdint>
#include <optional>

#include "../geometry/detail/narrow_phase/shape_triangle.hpp"
#include "../spatial/detail/traverse/walk.hpp"
#include "detail/shape/internal_edges.hpp"
#include "detail/shape/shape_cull.hpp"
#include "detail/shape/triangle_queue.hpp"
#include "options.hpp"

#define COLLIDRA_KERNEL "../../query/detail/shape/sweep.inl"
#include "../simd/detail/each_backend.inl"

namespace collidra {

template <class Vec>
struct sweep_hit {
  scalar_t<Vec> t;       ///< The part of the motion that is free, from 0 to 1.
  vector_t<Vec> point;   ///< On the triangle.
  vector_t<Vec> normal;  ///< Of length 1, from the triangle toward the shape.
  std::uint32_t triangle;
  /// If so `t` is 0, and moving by `normal * depth` clears this triangle, the deepest one.
  bool started_inside;
  scalar_t<Vec> depth;
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// A position or a motion that was worked out in `T` is off by its rounding, which must not turn
/// resting into overlapping, nor sliding into running in.
template <class T, class Shape>
COLLIDRA_INLINE sweep_motion make_motion(const Shape& shape, const dvec3& path) {
  const double rounding = maximum(double{epsilon<T>}, relative_noise);
  const double size = max_abs(shape.reach());
  return {path, minimum(rounding * (max_abs(shape.center) + size), size / 64),
          2 * rounding * max_abs(path)};
}

/// A touch at the very end counts, whichever way it was rounded.
inline constexpr double end_of_sweep = 1 + 0x1p-48;

/// Negative for a `max_distance` that is not valid.
COLLIDRA_INLINE double last_sweep_time(double max_distance, const dvec3& path) {
  if (max_distance == infinity<double>) return end_of_sweep;
  return end_of_sweep * minimum(time_to_cover(max_distance, path), 1);
}

/// `time` is negative for a start inside.
template <class Vec>
COLLIDRA_INLINE sweep_hit<Vec> make_sweep_hit(double time, const penetration& found,
                                              std::uint32_t id) {
  using scalar = scalar_t<Vec>;
  return {static_cast<scalar>(clamped(time + 0, 0, 1)),
          to_host<Vec>(found.point),
          to_host<Vec>(without_minus_zero(found.normal)),
          id,
          time < 0,
          static_cast<scalar>(time < 0 ? found.depth : 0)};
}

/// Keeps the earliest time of impact. A start inside counts as minus its penetration depth.
template <class Source, class Shape, class Filter>
struct sweep_collector {
  using scalar = typename Source::scalar_type;

  Source source;
  Shape shape;
  sweep_motion motion;
  query_options<Filter> options;

  scalar limit = 1;
  double rank = end_of_sweep;
  double time = 0;
  triangle_key key = no_key;
  corners<scalar> triangle = {};

  // A constructor, since for an aggregate GCC first clears it all with a slow instruction.
  COLLIDRA_INLINE sweep_collector(const Source& walked, const Shape& moved, const dvec3& path,
                                  const query_options<Filter>& settings)
      : source(walked), shape(moved), motion(make_motion<scalar>(moved, path)), options(settings) {}

  template <class Tag>
  COLLIDRA_INLINE void consider(Tag backend, double when, triangle_key other_key,
                                const corners<scalar>& other) {
    const double other_rank = rank_of<scalar>(when);
    if (other_rank > rank || (other_rank == rank && other_key > key) ||
        !keeps(options.filter, other_key))
      return;
    const bool is_plain = options.faces == face_sides::both && options.seams == seam_handling::none;
    if (!is_plain && !blocks(backend, widen(other), when)) return;
    rank = other_rank;
    time = when;
    key = other_key;
    triangle = other;
    limit = static_cast<scalar>(maximum(0.0, rank));
  }

  /// The normal is zero where seam handling drops the contact.
  template <class Tag>
  COLLIDRA_NOINLINE penetration describe(Tag backend, const corners<double>& met,
                                         double when) const {
    penetration found = contact_during_sweep(backend, shape, met, motion, when);
    found.point = clamped_to_bounds(met, found.point);
    if (options.seams == seam_handling::none) return found;
    Shape arrived = shape;
    arrived.center = shape.center + motion.path * maximum(when, 0);
    return smooth_contact(source, arrived, met, found, options);
  }

private:
  template <class Tag>
  COLLIDRA_NOINLINE bool blocks(Tag backend, const corners<double>& met, double when) const {
    const double heading = dot(area_normal(met), motion.path);
    if (heading != 0 && !side_counts(options.faces, heading < 0)) return false;
    if (options.seams == seam_handling::none) return true;
    const dvec3 normal = describe(backend, met, when).normal;
    return when < 0 ? normal != dvec3{0, 0, 0} : dot(normal, motion.path) < -motion.least_approach;
  }
};

template <class Vec, class Source, class Shape, class Filter>
optional_hit<Source, sweep_hit<Vec>> sweep_in(const Source& source, const Shape& solid,
                                              const dvec3& path,
                                              const query_options<Filter>& settings) {
  using scalar = scalar_t<Vec>;
  if (!solid.is_valid() || !is_finite(path)) return std::nullopt;
  const swept_box<scalar> rough{convert<scalar>(solid.center), convert<scalar>(path),
                                convert<scalar>(solid.reach())};
  prefetch_path(source, rough, scalar{1});
  sweep_collector<Source, Shape, Filter> collector(source, solid, path, settings);
  if (COLLIDRA_UNLIKELY(settings.max_distance != infinity<double>)) {
    collector.rank = rank_of<scalar>(last_sweep_time(settings.max_distance, path));
    if (collector.rank < 0) return std::nullopt;
    collector.limit = static_cast<scalar>(collector.rank);
  }
  const penetration found = on_active_backend([&collector](auto tag) {
    cast_shape(tag, collector.source, collector);
    return collector.key == no_key
               ? penetration{}
               : collector.describe(tag, widen(collector.triangle), collector.time);
  });
  if (collector.key == no_key) return std::nullopt;
  return located(source, collector.key,
                 make_sweep_hit<Vec>(collector.time, found, triangle_in(collector.key)));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The first touch as the shape moves by `motion`; of several at once, the lowest id. A triangle
/// that it merely rests on or slides along is passed over, so that it finds the wall ahead. A shape
/// or motion that is not finite, or a negative size, finds nothing.
template <class Index, class Shape, class Options = keep_all,
          class Vec = detail::shape_vector_t<Shape>, detail::if_index<Index> = 0>
std::optional<sweep_hit<Vec>> sweep(const Index& index, const Shape& shape,
                                    const detail::exactly<Vec>& motion, Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  return sweep_in<Vec>(index_access::tree_of(index), shape_traits<Shape>::convert(shape),
                       widen(from_host(motion)), borrow_options(options));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
