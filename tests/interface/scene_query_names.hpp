// The queries on a scene.
#pragma once

#include <optional>

#include "pins.hpp"

namespace public_names {

static_assert(has_members<uint32_t, uint32_t, uint32_t>(&scene_candidate::instance,
                                                        &scene_candidate::triangle,
                                                        &scene_candidate::piece));
static_assert(std::is_base_of_v<ray_hit<vec>, scene_hit<ray_hit<vec>>> &&
              all_are<uint32_t, decltype(scene_hit<ray_hit<vec>>::instance),
                      decltype(scene_hit<ray_hit<vec>>::piece)>);

template <class Hit>
using found_in_scene = std::optional<scene_hit<Hit>>;

inline void query_scene(const scene<vec>& world, const bvh<vec>& tree, span<const ray<vec>> rays,
                        span<found_in_scene<ray_hit<vec>>> hits,
                        span<std::optional<ray_hit<vec>>> plain_hits) {
  const auto pair_filter = [](uint32_t, uint32_t) { return true; };
  const sphere<vec> ball{};
  are<found_in_scene<ray_hit<vec>>>(raycast(world, {{0, 0, 0}, {0, 0, 1}}),
                                    raycast(world, rays[0], pair_filter));
  raycast_all(world, rays[0],
              [](const scene_hit<ray_hit<vec>>& hit) { are<uint32_t>(+hit.instance, +hit.piece); });
  raycast_batch(world, rays, hits);
  raycast_batch(world, rays, plain_hits, query_options{pair_filter});
  are<found_in_scene<closest_hit<vec>>>(closest_point(world, {0, 0, 0}));
  are<std::optional<float>>(signed_distance(world, {0, 0, 0}));
  are<bool>(raycast_any(world, rays[0]), is_inside(world, {0, 0, 0}), overlaps(world, ball),
            overlaps(world, tree));
  for_each_candidate(world, aabb<vec>{}, [](scene_candidate one) {
    are<uint32_t>(+one.instance, +one.triangle, +one.piece);
  });
  are<size_t>(collect_candidates(world, aabb<vec>{}, nullptr, 0));
  for_each_contact(world, ball, [](const scene_hit<contact<vec>>&) {});
  for_each_manifold(world, ball, [](const scene_hit<manifold<vec>>&) {});
  are<found_in_scene<separation_hit<vec>>>(separation(world, ball), separation(world, tree));
  are<found_in_scene<sweep_hit<vec>>>(sweep(world, ball, {0, 0, 1}));
}

struct scene_face {
  int indices[3];
};
using scene_terrain = terrain_callback<vec, scene_face, scene<vec>, heap>;

inline void feed_engine(const scene<vec>& world, scene_terrain& terrain, int** listed,
                        scene_face** faces, vec** points, int* count) {
  static_assert(
      all_are<result<scene_terrain>, decltype(build_terrain_callback<vec, scene_face>(world)),
              decltype(build_terrain_callback<vec, scene_face>(world, terrain_options{}, heap()))>);
  static_assert(
      all_are<result<void>, decltype(terrain.query({}, {}, listed, faces, points, count, count)),
              decltype(terrain.query({}, {}, listed, faces, points, count, count,
                                     query_options{}))>);
  static_assert(all_are<span<const scene_candidate>, decltype(terrain.candidate_ids())>);
  static_assert(all_are<size_t, decltype(terrain.memory_bytes())>);
}

}  // namespace public_names
