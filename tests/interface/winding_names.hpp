// Winding numbers, and signed distances with their points.
#pragma once

#include <optional>

#include "pins.hpp"

namespace public_names {

using a_signed_hit = signed_hit<vec>;
static_assert(has_members<vec, float, uint32_t, vec>(&a_signed_hit::point, &a_signed_hit::distance,
                                                     &a_signed_hit::triangle,
                                                     &a_signed_hit::direction));
static_assert(all_are<vec, winding_solid<bvh<vec>>::vector_type> &&
              all_are<float, winding_solid<bvh<vec>>::scalar_type>);

inline void winding(const bvh<vec>& tree, const winding_solid<bvh<vec>>& solid, const vec& point,
                    span<const vec> points, span<std::optional<signed_hit<vec>>> hits,
                    thread_runner& runner) {
  are<result<winding_solid<bvh<vec>>>>(build_winding_solid(tree));
  are<bvh<vec>>(solid.index());
  are<size_t>(solid.open_edge_count(), solid.memory_bytes());
  are<std::optional<double>>(winding_number(solid, point));
  are<bool>(is_inside(solid, point));
  are<std::optional<float>>(signed_distance(solid, point),
                            signed_distance(solid, point, query_options{}));
  are<std::optional<signed_hit<vec>>>(signed_closest_point(tree, point),
                                      signed_closest_point(solid, point, query_options{}));
  const auto& [nearest, distance, triangle, direction] = *hits[0];
  are<vec>(nearest, direction);
  are<float>(distance);
  are<uint32_t>(triangle);
  signed_closest_point_batch(tree, points, hits);
  signed_closest_point_batch(solid, points, hits, runner, query_options{});
  static_assert(
      all_are<result<winding_solid<bvh<vec>, heap>>, decltype(build_winding_solid(tree, heap()))>);
}

}  // namespace public_names
