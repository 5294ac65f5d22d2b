// Watertight ray casts. A ray hits a triangle if and only if it does so in exact arithmetic, edges
// and vertices included, so none slips between neighbours. A ray that lies in a triangle's plane
// does not hit it. A ray with a NaN, an infinite origin or direction, or a zero direction hits
// nothing.
#pragma once

#include <cstdint>
#include <optional>

#include "../core/detail/moves.hpp"
#include "../spatial/detail/traverse/walk.hpp"
#include "detail/ray/collectors.hpp"

namespace collidra {

template <class Vec>
struct ray_hit {
  scalar_t<Vec> t;  ///< The hit is at `origin + t * direction`.
  std::uint32_t triangle;
  scalar_t<Vec> u, v;  ///< Barycentric coordinates: the point is (1 - u - v) a + u b + v c.
  vector_t<Vec> point;
  vector_t<Vec> normal;  ///< Of length 1, on the side that the ray came from.
  bool front_face;
};

}  // namespace collidra

#define COLLIDRA_KERNEL "../../query/detail/ray/ray_triangle.inl"
#include "../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../query/detail/ray/raycast.inl"
#include "../simd/detail/each_backend.inl"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

template <class Source, class Vec, class Filter>
optional_hit<Source, ray_hit<Vec>> cast_ray(const Source& source, const ray<Vec>& probe,
                                            const query_options<Filter>& options) {
  closest_hit_collector<scalar_t<Vec>, Filter> found;
  if (!found.start(probe, options)) return std::nullopt;
  on_active_backend([&](auto tag) { trace_both_ways(tag, source, found); });
  if (found.key == no_key) return std::nullopt;
  return on_active_backend([&](auto tag) {
    return report_closest(tag, source, probe, found, found.triangle, found.key);
  });
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The hit with the least `t`; of several at that `t`, the one with the lowest id.
template <class Index, class Vec = typename Index::vector_type, class Options = keep_all,
          detail::if_index<Index> = 0>
std::optional<ray_hit<Vec>> raycast(const Index& index, const ray<Vec>& probe,
                                    Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  const auto settings = borrow_options(options);
  return cast_ray(index_access::tree_of(index), probe, settings);
}

/// Whether the ray hits anything. Faster than `raycast`, and always agrees with it.
template <class Index, class Vec = typename Index::vector_type, class Options = keep_all,
          detail::if_index<Index> = 0>
bool raycast_any(const Index& index, const ray<Vec>& probe, Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  const auto settings = borrow_options(options);
  return !on_active_backend([&](auto tag) {
    return find_hits(tag, index_access::tree_of(index), probe, settings, stop_at_first{});
  });
}

/// Calls `visit(ray_hit)` once for each triangle hit, in no set order.
template <class Index, class Vec = typename Index::vector_type, class Visitor,
          class Options = keep_all, detail::if_index<Index> = 0>
void raycast_all(const Index& index, const ray<Vec>& probe, Visitor&& visit,
                 Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  const auto settings = borrow_options(options);
  on_active_backend(
      [&](auto tag) { report_hits(tag, index_access::tree_of(index), probe, settings, visit); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
