// The last argument of every query, and what queries ask of their other arguments.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "../core/config.hpp"
#include "../core/vector_traits.hpp"
#include "../geometry/detail/convex/shapes.hpp"
#include "../spatial/detail/index.hpp"

namespace collidra {

/// In place of a triangle's id, where the answer is about a convex shape.
inline constexpr std::uint32_t no_triangle = UINT32_MAX;

/// The filter that keeps every triangle.
struct keep_all {
  COLLIDRA_INLINE constexpr bool operator()(std::uint32_t /*triangle*/) const { return true; }
};

/// Which sides of a triangle count. Its front is the side that `cross(b - a, c - a)` points to.
enum class face_sides : std::uint8_t { both, front, back };

/// What becomes of a contact on an internal edge (a seam): one that a neighbour carries on from.
enum class seam_handling : std::uint8_t {
  none,    ///< Each triangle answers as if it were alone.
  smooth,  ///< A flat, concave or barely convex seam gives the face's normal, so nothing snags.
};

/// Where only the filter matters, a query takes the bare filter instead. Later releases add members
/// at the end, so set them by name:
///
///     query_options options{filter};   // or `query_options options;`
///     options.faces = face_sides::front;
template <class Filter = keep_all>
struct query_options {
  /// `bool(std::uint32_t triangle)`: true keeps it. It may be asked about a triangle more than
  /// once. For a scene it may be `bool(std::uint32_t instance, std::uint32_t triangle)`.
  Filter filter;
  /// For rays and sweeps: the sides that they can run into.
  face_sides faces = face_sides::both;
  /// For closest points, separations, rays and sweeps: nothing farther from the start is found.
  double max_distance = detail::infinity<double>;
  /// For contacts and sweeps.
  seam_handling seams = seam_handling::none;
  /// A convex seam that bends by less than this is smooth.
  double seam_degrees = 5;
  /// For contacts and manifolds: what is this near is reported too, with a negative depth.
  double margin = 0;
  /// For scenes: only members that have one of these layer bits count.
  std::uint32_t layers = UINT32_MAX;
};

query_options()->query_options<keep_all>;
template <class Filter, class... Rest>
query_options(Filter, Rest...) -> query_options<Filter>;
template <class Filter>
query_options(query_options<Filter>) -> query_options<Filter>;

/// Whether queries can take an `Index`.
template <class Index, class = void>
inline constexpr bool is_spatial_index_v = detail::models_index<Index>;

namespace detail {

template <class Options>
inline constexpr bool is_query_options = false;
template <class Filter>
inline constexpr bool is_query_options<query_options<Filter>> = true;

/// As a last template parameter, these choose between the forms of a query.
template <class Target>
using if_index = std::enable_if_t<!is_convex_shape<Target> && !is_scene<Target>, int>;
template <class Target>
using if_scene = std::enable_if_t<is_scene<Target>, int>;

/// A filter with its type hidden, so that what takes it is compiled once.
struct any_filter {
  void* filter;
  bool (*call)(void* filter, triangle_key key);  ///< Null to keep all.
};

inline namespace COLLIDRA_ISA {

template <class Index, class Vec>
constexpr void require_query_types() {
  static_assert(is_spatial_index_v<Index>,
                "a query takes an index; if this is the result of building one, pass *result, and "
                "if it is a convex_hull, pass a posed_hull");
  static_assert(std::is_same_v<typename Index::scalar_type, scalar_t<Vec>>,
                "a query's vectors must have the same scalar type as the index's mesh");
}

template <class Filter, class Given>
COLLIDRA_INLINE query_options<Filter> with_filter(const query_options<Given>& given,
                                                  Filter filter) {
  return {filter,       given.faces, given.max_distance, given.seams, given.seam_degrees,
          given.margin, given.layers};
}

/// A bare filter or an options value, as options that refer to the caller's filter.
template <class Given>
COLLIDRA_INLINE auto borrow_options(Given& given) {
  if constexpr (is_query_options<std::remove_const_t<Given>>) {
    return with_filter<decltype(borrow_options(given.filter).filter)>(given, given.filter);
  } else {
    static_assert(std::is_invocable_r_v<bool, Given&, std::uint32_t>,
                  "the last argument is a filter, bool(std::uint32_t), or a query_options");
    return query_options<Given&>{given};
  }
}

template <class Filter>
COLLIDRA_INLINE bool keeps(Filter& filter, triangle_key key) {
  if constexpr (std::is_same_v<std::remove_const_t<Filter>, any_filter>) {
    return filter.call == nullptr || filter.call(filter.filter, key);
  } else {
    return filter(triangle_in(key));
  }
}

/// It borrows the options.
template <class Filter>
any_filter erase_filter(query_options<Filter>& options) {
  if constexpr (std::is_same_v<Filter, any_filter>) {
    return options.filter;
  } else {
    return {&options, [](void* erased, triangle_key key) {
              return keeps(static_cast<query_options<Filter>*>(erased)->filter, key);
            }};
  }
}

/// What is reported of a hit on the triangle `key`. A scene's source overloads this and the next.
template <class Source, class Hit>
COLLIDRA_INLINE Hit located(const Source& /*source*/, triangle_key /*key*/, const Hit& hit) {
  return hit;
}

template <class Source>
COLLIDRA_INLINE bool is_mirrored_at(const Source& source, triangle_key /*key*/) {
  return source.is_mirrored;
}

template <class Source, class Hit>
using optional_hit =
    std::optional<decltype(located(std::declval<Source>(), no_key, std::declval<Hit>()))>;

/// Calls a visitor, and returns whether to go on.
template <class Visitor, class Found>
COLLIDRA_INLINE bool report(Visitor& visit, const Found& found) {
  static_assert(std::is_invocable_v<Visitor&, const Found&>,
                "the visitor must take what the query finds");
  if constexpr (std::is_void_v<decltype(visit(found))>) {
    visit(found);
    return true;
  } else {
    static_assert(std::is_same_v<decltype(visit(found)), bool>,
                  "a visitor returns void, or a bool that is false to stop");
    return visit(found);
  }
}

/// The sort key of a distance or a time. Two triangles that share the closest point compute it with
/// different roundings, and should still tie so that the lower id wins.
template <class T>
COLLIDRA_INLINE double rank_of(double value) {
  if constexpr (std::is_same_v<T, double>) return value;
  const double spread = mul(value, 0x1p17 + 1);  // Keeps 36 bits (Veltkamp's split).
  return spread - (spread - value);
}

struct stop_at_first {
  template <class... Found>
  COLLIDRA_INLINE bool operator()(const Found&... /*found*/) const {
    return false;
  }
};

/// The time at which a velocity of `step` has covered `max_distance`. Negative for a limit that is
/// not valid.
COLLIDRA_NOINLINE inline double time_to_cover(double max_distance, const dvec3& step) {
  if (!(max_distance >= 0)) return -1;
  return step == dvec3{0, 0, 0} ? infinity<double> : max_distance / length(step);
}

COLLIDRA_INLINE bool is_valid_margin(double margin) { return is_finite(margin) && margin >= 0; }

COLLIDRA_INLINE constexpr bool side_counts(face_sides faces, bool is_front) {
  return faces != (is_front ? face_sides::back : face_sides::front);
}

}  // namespace COLLIDRA_ISA
}  // namespace detail
}  // namespace collidra
