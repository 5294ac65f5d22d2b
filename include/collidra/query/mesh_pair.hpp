// One mesh against another, or against itself. Any two indexes of one scalar type will do, placed
// or not. Triangles are closed, so touching counts, and meshes are surfaces: one that is wholly
// within another does not intersect it.
//
// The last argument is a filter, `bool(std::uint32_t triangle_a, std::uint32_t triangle_b)`, that
// is true to keep a pair, or a `query_options` that holds one.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "detail/mesh_pair/closest_pair.hpp"
#include "detail/mesh_pair/intersections.hpp"
#include "options.hpp"
#include "separation_hit.hpp"

namespace collidra {
namespace detail {

template <class First, class Second>
using if_mesh_pair =
    std::enable_if_t<!is_convex_shape<First> && !is_scene<First> && is_spatial_index_v<Second>,
                     int>;

inline namespace COLLIDRA_ISA {

/// Asks the filter of a bare filter or an options value.
template <class Given>
bool keeps_pair(Given& given, std::uint32_t a, std::uint32_t b) {
  if constexpr (is_query_options<std::remove_const_t<Given>>) {
    return keeps_pair(given.filter, a, b);
  } else if constexpr (std::is_same_v<std::remove_const_t<Given>, keep_all>) {
    return true;
  } else {
    static_assert(std::is_invocable_r_v<bool, Given&, std::uint32_t, std::uint32_t>,
                  "the filter of a mesh pair is bool(std::uint32_t a, std::uint32_t b)");
    return given(a, b);
  }
}

/// Reports the pairs that the filter keeps, and returns whether to go on.
template <class Visitor, class Options>
auto pair_reporter(Visitor& visit, Options& options) {
  static_assert(std::is_invocable_v<Visitor&, std::uint32_t, std::uint32_t>,
                "the visitor must take two triangles' ids");
  return [&visit, &options](std::uint32_t a, std::uint32_t b) {
    const auto with_first = [&](std::uint32_t second) { return visit(std::uint32_t{a}, +second); };
    return !keeps_pair(options, a, b) || report(with_first, b);
  };
}

template <class First, class Second>
void search_intersections(const First& first, const Second& second, intersection_search& search) {
  on_active_backend([&](auto tag) { find_intersections(tag, first, second, search); });
}

template <class First, class Second, class Filter>
bool sources_intersect(const First& first, const Second& second, const Filter& filter) {
  bool is_found = false;
  auto take = [&](std::uint32_t a, std::uint32_t b) {
    is_found = filter(a, b);
    return !is_found;
  };
  intersection_search search{as_pair_callback(take)};
  search_intersections(first, second, search);
  return is_found;
}

/// For triangles with no clear direction between them: the first's front, or else the second's
/// back.
inline dvec3 normal_where_touching(const corners<double>& first, const corners<double>& second) {
  for (const dvec3& normal : {area_normal(first), -area_normal(second)}) {
    if (normal != dvec3{0, 0, 0}) return normalized(normal);
  }
  return {0, 1, 0};
}

template <class Vec, class First, class Second>
separation_hit<Vec> separation_of_pair(const First& first, const Second& second, std::uint64_t key,
                                       bool intersect) {
  using scalar = scalar_t<Vec>;
  const auto id_a = static_cast<std::uint32_t>(key >> 32), id_b = static_cast<std::uint32_t>(key);
  corners<double> a{}, b{};
  const closest_points found = on_active_backend([&](auto tag) {
    a = gather_one(tag, first, id_a);
    b = gather_one(tag, second, id_b);
    return closest_between(tag, a, b);
  });
  const dvec3 on_a = clamped_to_bounds(a, found.on_first),
              on_b = clamped_to_bounds(b, found.on_first + found.offset);
  const bool has_direction = !intersect && found.offset != dvec3{0, 0, 0};
  const dvec3 normal = has_direction ? normalized(found.offset) : normal_where_touching(a, b);
  return {intersect ? 0 : maximum(static_cast<scalar>(found.distance), smallest_normal<scalar>),
          to_host<Vec>(without_minus_zero(intersect ? clamped_to_bounds(b, on_a) : on_a)),
          to_host<Vec>(without_minus_zero(intersect ? clamped_to_bounds(b, on_a) : on_b)),
          to_host<Vec>(without_minus_zero(normal)),
          id_a,
          id_b};
}

template <class Vec, class First, class Second, class Filter>
std::optional<separation_hit<Vec>> separate_sources(const First& first, const Second& second,
                                                    double limit, Filter filter) {
  if (!(limit >= 0)) return std::nullopt;

  intersection_search lowest{};
  auto take = [&](std::uint32_t a, std::uint32_t b) {
    if (filter(a, b)) lowest.below = pair_key(a, b);
    return true;
  };
  lowest.take = as_pair_callback(take);
  search_intersections(first, second, lowest);
  if (lowest.below != no_pair)
    return isa_local<separation_hit<Vec>>{
        separation_of_pair<Vec>(first, second, lowest.below, true)};

  closest_pair<scalar_t<Vec>> best{as_pair_callback(filter), 0};
  best.look_within(limit);
  on_active_backend([&](auto tag) { find_closest_pair(tag, first, second, best); });
  if (best.key == no_pair) return std::nullopt;
  auto hit = separation_of_pair<Vec>(first, second, best.key, false);
  if (!is_finite(hit.distance) || hit.distance > limit) return std::nullopt;
  return isa_local<separation_hit<Vec>>{hit};
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Calls `visit(triangle_a, triangle_b)` once for each pair that has a point in common, in no set
/// order. It is decided exactly, for coplanar triangles and those of zero area too.
template <class First, class Second, class Visitor, class Options = keep_all>
void for_each_intersection(const First& first, const Second& second, Visitor&& visit,
                           Options&& options = {}) {
  using namespace detail;
  static_assert(is_spatial_index_v<Second>,
                "a query takes an index; if this is the result of building one, pass *result");
  require_query_types<First, typename Second::vector_type>();
  auto take = pair_reporter(visit, options);
  intersection_search search{as_pair_callback(take)};
  search_intersections(index_access::tree_of(first), index_access::tree_of(second), search);
}

/// Whether any pair intersects.
template <class First, class Second, class Options = keep_all,
          detail::if_mesh_pair<First, Second> = 0>
bool overlaps(const First& first, const Second& second, Options&& options = {}) {
  using namespace detail;
  require_query_types<First, typename Second::vector_type>();
  return sources_intersect(
      index_access::tree_of(first), index_access::tree_of(second),
      [&](std::uint32_t a, std::uint32_t b) { return keeps_pair(options, a, b); });
}

/// Calls `visit(triangle_a, triangle_b)`, lower id first, once for each pair that has a point in
/// common other than a corner or an edge that both have, by position. So neighbours count only
/// where they fold onto or pierce each other.
template <class Index, class Visitor, class Options = keep_all>
void for_each_self_intersection(const Index& index, Visitor&& visit, Options&& options = {}) {
  using namespace detail;
  static_assert(is_spatial_index_v<Index>,
                "a query takes an index; if this is the result of building one, pass *result");
  auto take = pair_reporter(visit, options);
  on_active_backend([&](auto tag) {
    find_self_intersections(tag, index_access::tree_of(index), as_pair_callback(take));
  });
}

/// The distance between two meshes. It is 0 just if they intersect, and then both points are a
/// common one, and the normal is that of `triangle_a`. Of several pairs as near, the lowest
/// `triangle_a` wins, and then the lowest `triangle_b`. Nothing if a mesh is empty, or if the
/// distance is above `options.max_distance`.
template <class First, class Second, class Options = keep_all,
          detail::if_mesh_pair<First, Second> = 0>
std::optional<separation_hit<vector_t<typename Second::vector_type>>> separation(
    const First& first, const Second& second, Options&& options = {}) {
  using namespace detail;
  using vec = vector_t<typename Second::vector_type>;
  double limit = infinity<double>;
  if constexpr (is_query_options<plain_t<Options>>) limit = options.max_distance;
  require_query_types<First, vec>();
  return separate_sources<vec>(
      index_access::tree_of(first), index_access::tree_of(second), limit,
      [&](std::uint32_t a, std::uint32_t b) { return keeps_pair(options, a, b); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
