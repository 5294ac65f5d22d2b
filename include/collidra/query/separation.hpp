// How far apart two things are, or how deep in each other.
#pragma once

#include <cstdint>
#include <optional>

#include "detail/shape/convex_pair.hpp"
#include "detail/shape/posed_hulls.hpp"
#include "detail/shape/separation.hpp"
#include "hull_shape.hpp"
#include "mesh_pair.hpp"
#include "separation_hit.hpp"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// Nothing if the distance, as it is reported, is above `limit`. The witness is measured from
/// `center`.
template <class Vec>
COLLIDRA_INLINE std::optional<separation_hit<Vec>> to_separation(const proximity& found,
                                                                 const dvec3& center,
                                                                 std::uint32_t triangle,
                                                                 double limit) {
  const auto distance = fp_barrier(static_cast<scalar_t<Vec>>(found.gap + 0));
  if (!is_finite(found.gap) || distance > limit) return std::nullopt;
  return isa_local<separation_hit<Vec>>{
      {distance, to_host<Vec>(center + found.on_target),
       to_host<Vec>(center + (found.on_target + found.normal * found.gap)),
       to_host<Vec>(without_minus_zero(found.normal)), triangle, no_triangle}};
}

template <class Vec, class Source, class Shape, class Filter>
optional_hit<Source, separation_hit<Vec>> separation_in(const Source& source, const Shape& solid,
                                                        const query_options<Filter>& settings) {
  if (!solid.is_valid() || !(settings.max_distance >= 0)) return std::nullopt;
  auto best = closest_contact_with(source, solid, settings.max_distance, settings.filter);
  if (abs(best.found.gap) <= mul(best.size, relative_noise / 4)) best.found.gap = 0;
  const auto hit =
      to_separation<Vec>(best.found, solid.center, triangle_in(best.key), settings.max_distance);
  if (!hit) return std::nullopt;
  return located(source, best.key, *hit);
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The distance between two convex shapes, or minus the shortest move that parts them. Nothing if
/// it is above `options.max_distance`, or if a shape is not finite or has a negative size.
template <class Target, class Shape, class Options = keep_all, detail::if_convex<Target> = 0,
          detail::if_convex<Shape> = 0, class Vec = detail::shape_vector_t<Shape>>
std::optional<separation_hit<Vec>> separation(const Target& target, const Shape& shape,
                                              Options&& options = {}) {
  using namespace detail;
  require_shape_scalar<Vec, Target>();
  const double limit = borrow_options(options).max_distance, reach = mul(limit, 1 + 0x1p-20);
  if (!(limit >= 0)) return std::nullopt;
  bool is_tried = false;
  if constexpr (is_posed_hull<Target> && is_posed_hull<Shape>) {
    is_tried = is_stout_hull(target) && is_stout_hull(shape);
    if (proximity found; is_tried && measure_posed_hulls(target, shape, reach, found))
      return to_separation<Vec>(found, {0, 0, 0}, no_triangle, limit);
  }
  const convex_pair shapes = pair_of(target, shape);
  if (!shapes.is_valid()) return std::nullopt;
  const minkowski_difference pair = shapes.difference();
  proximity found = is_tried ? search_cores(pair, reach + pair.noise) : find_proximity(pair, reach);
  if (abs(found.gap) <= pair.noise) found.gap = 0;
  return to_separation<Vec>(found, shapes.target.center, no_triangle, limit);
}

/// The distance from a mesh to a convex shape, or minus the depth of its deepest contact. Of
/// several triangles as near, the lowest id.
template <class Index, class Shape, class Options = keep_all, detail::if_index<Index> = 0,
          detail::if_convex<Shape> = 0, class Vec = detail::shape_vector_t<Shape>>
std::optional<separation_hit<Vec>> separation(const Index& index, const Shape& shape,
                                              Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  return separation_in<Vec>(index_access::tree_of(index), shape_traits<Shape>::convert(shape),
                            borrow_options(options));
}

/// The same, seen from the shape.
template <class Target, class Index, class Options = keep_all, detail::if_convex<Target> = 0,
          detail::if_index<Index> = 0, class Vec = detail::shape_vector_t<Target>>
std::optional<separation_hit<Vec>> separation(const Target& target, const Index& index,
                                              Options&& options = {}) {
  using namespace detail;
  const auto seen = separation(index, target, options);
  if (!seen) return std::nullopt;
  return isa_local<separation_hit<Vec>>{{seen->distance, seen->point_b, seen->point_a,
                                         to_host<Vec>(without_minus_zero(-from_host(seen->normal))),
                                         no_triangle, seen->triangle_a}};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
