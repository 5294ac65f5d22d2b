// What makes up Collidra as a contender.
#pragma once

#include "../work/contender.hpp"

namespace bench::ours {

std::unique_ptr<mesh_index> build_tree(const scene& mesh);
std::unique_ptr<mesh_index> build_compact_tree(const scene& mesh);
std::unique_ptr<mesh_index> build_fast_tree(const scene& mesh);
std::unique_ptr<mesh_index> build_tree_on_two_threads(const scene& mesh);
std::unique_ptr<mesh_index> build_double_tree(const scene& mesh);
std::unique_ptr<mesh_index> build_hash(const scene& mesh);
std::unique_ptr<mesh_index> build_field(const scene& mesh);

job mesh_pairs(const prop_pairs& input, pair_question question);
job on_level(const level& input);
job on_aged_level(const level& input);
job on_placed_prop(const level& input);
job on_baked_prop(const level& input);
job open_tree(const scene& mesh, const std::vector<ray>& rays);
job convex_hull(const std::vector<point>& points);

score::pieces decompose(const scene& mesh);
scene simplify(const scene& mesh, double max_distance);
shape fit(const scene& mesh, primitive kind);

digest sha256(const void* data, std::size_t size);
job validate_collider(const std::string& file);
job read_model(const std::string& file);

}  // namespace bench::ours
