// The work behind each row. One that gives no trial does not suit the scene.
#pragma once

#include "../work/rows.hpp"

namespace bench::trials {

trial candidates(indexed_scene& on, sampling draw);
trial ray_far(indexed_scene& on, sampling draw);
trial ray_probe(indexed_scene& on, sampling draw);
trial batch_far(indexed_scene& on, sampling draw);
trial batch_probe(indexed_scene& on, sampling draw);
trial ray_any(indexed_scene& on, sampling draw);
std::optional<trial> ray_leaks(indexed_scene& on, sampling draw);
trial closest_point(indexed_scene& on, sampling draw);
trial winding_number(indexed_scene& on, sampling draw);
std::optional<trial> signed_distance(indexed_scene& on, sampling draw);
trial overlaps(indexed_scene& on, sampling draw, shape_kind kind);
trial contacts(indexed_scene& on, sampling draw, shape_kind kind);
trial manifolds(indexed_scene& on, sampling draw, shape_kind kind);
trial separation(indexed_scene& on, sampling draw, shape_kind kind);
std::optional<trial> sweep(indexed_scene& on, sampling draw, shape_kind kind);
std::optional<trial> move_and_slide(indexed_scene& on, sampling draw);
trial slender_contacts(sampling draw, shape_kind kind);

trial rays_among_pipes(sampling draw);
trial sweeps_among_pipes(sampling draw);
trial closest_among_pipes(sampling draw);
trial contacts_among_pipes(sampling draw);

trial mesh_pairs(sampling draw, pair_question question);

/// Any trial of a scene, on the height field.
trial on_height_field(const scene_trial& work, sampling draw);

enum class level_query : std::uint8_t {
  far_ray,   ///< Endless, from anywhere.
  near_ray,  ///< 40 long, from beside a prop.
  sweep,     ///< Of a capsule of radius 1 and 6 tall, over 20, from beside a prop.
};

trial level_queries(sampling draw, level_query kind, int age);
trial level_changes(sampling draw, level_question question);
trial placed_prop(sampling draw, level_question question, const point& scale);

trial build(indexed_scene& on, sampling draw);
trial hash_build(indexed_scene& on, sampling draw);
trial threaded_build(indexed_scene& on, sampling draw);
trial open_tree(indexed_scene& on, sampling draw);
trial refit(indexed_scene& on, sampling draw);
trial memory(indexed_scene& on, sampling draw);

trial growth_of_build(sampling draw);
trial growth_of_import(sampling draw, const std::string& format);
trial growth_of_closing(sampling draw);
trial growth_of_stitching(sampling draw);
trial growth_of_hollow_can(sampling draw);
trial growth_of_doubled_can(sampling draw);
trial growth_of_copies(sampling draw);
trial growth_of_cavities(sampling draw);
trial growth_of_hull(sampling draw);
trial growth_of_nnl(sampling draw);
trial growth_of_decompose(sampling draw);
trial growth_of_simplify(sampling draw);
trial growth_of_simplified_fan(float height);

trial decompose(const scene& prop);
trial simplify(const scene& prop);
trial fit(const scene& prop, primitive kind);

trial hull_of_ball(sampling draw);
trial hull_of_sphere(sampling draw);

trial sha256(std::size_t mebibytes, std::uint64_t seed);
trial validate_collider(sampling draw);
trial read_ase(sampling draw);
trial read_glb(sampling draw);
trial read_gltf(sampling draw);
trial read_ply(sampling draw);

}  // namespace bench::trials
