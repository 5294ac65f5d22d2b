// Shapes, indexes and queries.
#pragma once

#include <collidra/threads.hpp>

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "pins.hpp"

namespace public_names {

using a_quat = quat<float>;
static_assert(has_members<float, float, float, float>(&a_quat::x, &a_quat::y, &a_quat::z,
                                                      &a_quat::w));
using an_aabb = aabb<vec>;
static_assert(has_members<vec, vec>(&an_aabb::lo, &an_aabb::hi));
using a_ray = ray<vec>;
static_assert(has_members<vec, vec, float, float>(&a_ray::origin, &a_ray::direction, &a_ray::max_t,
                                                  &a_ray::min_t));
using a_sphere = sphere<vec>;
static_assert(has_members<vec, float>(&a_sphere::center, &a_sphere::radius));
using a_capsule = capsule<vec>;
static_assert(has_members<vec, vec, float>(&a_capsule::a, &a_capsule::b, &a_capsule::radius));
using a_box = box<vec>;
static_assert(has_members<vec, vec, quat<>>(&a_box::center, &a_box::half_extents,
                                            &a_box::rotation));
using a_pose = pose<vec>;
static_assert(has_members<vec, quat<>>(&a_pose::position, &a_pose::rotation));
using an_affine = affine<vec>;
static_assert(has_members<vec, vec, vec, vec>(&an_affine::x_axis, &an_affine::y_axis,
                                              &an_affine::z_axis, &an_affine::origin));
static_assert(all_are<float, an_aabb::scalar_type, a_ray::scalar_type, a_sphere::scalar_type,
                      a_capsule::scalar_type, a_box::scalar_type, a_pose::scalar_type,
                      an_affine::scalar_type>);
static_assert(a_ray{}.max_t > std::numeric_limits<float>::max() && a_ray{}.min_t == 0);
static_assert(a_box{}.rotation.w == 1 && a_pose{}.rotation.w == 1);
static_assert(all_are<quat<double>, decltype(quat{0, 0, 0, 1.0})> &&
              std::is_convertible_v<quat<double>, quat<float>>);

static_assert(count_from(0, {bvh_layout::full, bvh_layout::compact}));
static_assert(count_from(0, {bvh_quality::high, bvh_quality::fast}));
static_assert(has_members<bvh_layout, bvh_quality, parallel_for>(&bvh_options::layout,
                                                                 &bvh_options::quality,
                                                                 &bvh_options::threads));
static_assert(has_members<double>(&hash_options::cell_size));
static_assert(bvh_options{}.layout == bvh_layout::full &&
              bvh_options{}.quality == bvh_quality::high && hash_options{}.cell_size == 0);

using tree_type = bvh<vec, heap>;
using hash_type = spatial_hash<vec, heap>;

template <class... Indexes>
void are_indexes(const Indexes&... indexes) {
  static_assert((is_spatial_index_v<Indexes> && ...));
  static_assert(all_are<vec, typename Indexes::vector_type...>);
  static_assert(all_are<float, typename Indexes::scalar_type...>);
  are<view>(indexes.mesh()...);
  are<bool>(raycast_any(indexes, a_ray{})...);
}

inline void indexes(const view& mesh, tree_type& tree, const hash_type& hash, const bytes& file) {
  are<result<bvh<vec>>>(build_bvh(mesh), build_bvh(mesh, {}), build_bvh(mesh, {}, heap()));
  const auto builder = &build_bvh<vec>;
  are<result<bvh<vec>>>(builder(mesh, {}, {}));
  are<result<spatial_hash<vec>>>(build_spatial_hash(mesh), build_spatial_hash(mesh, {}),
                                 build_spatial_hash(mesh, {}, heap()));
  are<result<void>>(tree.refit());
  are<size_t>(tree.memory_bytes(), hash.memory_bytes());
  are<double>(hash.cell_size());

  const sha256_digest digest{};
  are<result<bytes>>(encode_bvh(tree, digest), encode_bvh(tree, digest, heap()));
  const result<bvh_view<vec>> stored = view_bvh(file.data(), file.size(), mesh, digest);

  const an_affine moved = to_affine(a_pose{}, {1, 1, 1});
  are<an_affine>(to_affine(a_pose{}));
  static_assert(max_indexed_triangles >= 1U << 27);
  are<result<placed_index<tree_type>>>(place(tree, moved), place(tree, a_pose{}),
                                       place(tree, a_pose{}, {1, 1, 1}));
  are_indexes(tree, hash, *stored, *place(hash, moved), *place(*stored, moved));
}

inline void threads(bvh_options& options) {
  const thread_runner every_core, two(2);
  const auto own = [&two](uint32_t count, parallel_task task) {
    task(0);
    two(count, task);
  };
  options.threads = every_core;
  options.threads = own;
  options.threads = parallel_for();
}

static_assert(count_from(0, {backend::portable, backend::sse2, backend::neon, backend::avx2,
                             backend::simd128}));

inline void backends() {
  are<bool>(use_backend(active_backend()));
  are<const char*>(backend_name(backend::portable));
}

static_assert(count_from(0, {face_sides::both, face_sides::front, face_sides::back}));
static_assert(count_from(0, {seam_handling::none, seam_handling::smooth}));
using a_query_options = query_options<filter>;
static_assert(has_members<filter, face_sides, double, seam_handling, double, double, uint32_t>(
    &a_query_options::filter, &a_query_options::faces, &a_query_options::max_distance,
    &a_query_options::seams, &a_query_options::seam_degrees, &a_query_options::margin,
    &a_query_options::layers));
constexpr query_options plain_query{};
static_assert(plain_query.filter(0) && plain_query.faces == face_sides::both &&
              plain_query.max_distance > std::numeric_limits<double>::max() &&
              plain_query.seams == seam_handling::none && plain_query.seam_degrees == 5 &&
              plain_query.margin == 0 && plain_query.layers == UINT32_MAX);

using a_ray_hit = ray_hit<vec>;
static_assert(has_members<float, uint32_t, float, float, vec, vec, bool>(
    &a_ray_hit::t, &a_ray_hit::triangle, &a_ray_hit::u, &a_ray_hit::v, &a_ray_hit::point,
    &a_ray_hit::normal, &a_ray_hit::front_face));
using a_closest_hit = closest_hit<vec>;
static_assert(has_members<vec, float, uint32_t>(&a_closest_hit::point, &a_closest_hit::distance,
                                                &a_closest_hit::triangle));
using a_contact = contact<vec>;
static_assert(has_members<vec, vec, float, uint32_t>(&a_contact::point, &a_contact::normal,
                                                     &a_contact::depth, &a_contact::triangle));
using a_sweep_hit = sweep_hit<vec>;
static_assert(has_members<float, vec, vec, uint32_t, bool, float>(
    &a_sweep_hit::t, &a_sweep_hit::point, &a_sweep_hit::normal, &a_sweep_hit::triangle,
    &a_sweep_hit::started_inside, &a_sweep_hit::depth));

/// `last` is nothing, a filter or options.
template <class... Last>
void queries(const tree_type& tree, const Last&... last) {
  uint32_t found[1];
  for_each_candidate(
      tree, {vec{}, vec{}}, [](uint32_t) {}, last...);
  are<size_t>(collect_candidates(tree, an_aabb{}, found, 1, last...));

  const std::vector<a_ray> rays(1);
  std::vector<std::optional<a_ray_hit>> hits(1);
  are<std::optional<a_ray_hit>>(raycast(tree, {vec{}, vec{}}, last...));
  are<bool>(raycast_any(tree, rays[0], last...), is_inside(tree, {0, 0, 0}, last...));
  raycast_all(
      tree, rays[0], [](const a_ray_hit&) { return false; }, last...);
  raycast_batch(tree, rays, hits, last...);

  are<std::optional<a_closest_hit>>(closest_point(tree, {0, 0, 0}, last...));
  are<std::optional<float>>(signed_distance(tree, vec{}, last...));
}

template <class Shape, class... Last>
void shape_queries(const tree_type& tree, const Shape& shape, const Last&... last) {
  are<bool>(overlaps(tree, shape, last...));
  for_each_contact(
      tree, shape, [](const a_contact&) {}, last...);
  are<std::optional<a_sweep_hit>>(sweep(tree, shape, {0, 0, 0}, last...));
}

inline void every_query(const tree_type& tree, const convex_hull<vec>& hull) {
  const query_options options{keep_all()};
  queries(tree);
  queries(tree, keep_all());
  queries(tree, query_options{options});
  shape_queries(tree, a_sphere{});
  shape_queries(tree, a_capsule{}, keep_all());
  shape_queries(tree, a_box{}, options);
  shape_queries(tree, posed_hull{hull, a_pose{}});
}

using a_move_options = move_options<filter>;
static_assert(
    has_members<filter, vec3<double>, double, double, double, double, uint32_t, face_sides, double>(
        &a_move_options::filter, &a_move_options::up, &a_move_options::slope_degrees,
        &a_move_options::step_height, &a_move_options::snap_distance, &a_move_options::skin,
        &a_move_options::layers, &a_move_options::faces, &a_move_options::min_tread));
constexpr move_options plain_move{};
static_assert(plain_move.up == vec3<double>{0, 1, 0} && plain_move.slope_degrees == 45 &&
              plain_move.step_height == 0 && plain_move.snap_distance == 0 && plain_move.skin == 0);
using a_ground_hit = ground_hit<vec>;
static_assert(has_members<uint32_t, vec, vec>(&a_ground_hit::triangle, &a_ground_hit::point,
                                              &a_ground_hit::normal));
using a_move_result = move_result<a_sphere>;
static_assert(has_members<a_sphere, vec, std::optional<a_ground_hit>, bool>(
    &a_move_result::shape, &a_move_result::displacement, &a_move_result::ground,
    &a_move_result::stuck));

inline void moves(const tree_type& tree) {
  are<move_result<a_capsule>>(move_and_slide(tree, a_capsule{}, {0, 0, 0}),
                              move_and_slide(tree, a_capsule{}, vec{}, move_options{keep_all()}));
  are<a_move_result>(move_and_slide(tree, a_sphere{}, vec{}, keep_all()),
                     move_and_slide(tree, a_sphere{}, vec{}, move_options{plain_move}));
}

static_assert(count_from(0, {terrain_style::whole_mesh, terrain_style::compact}));
static_assert(has_members<terrain_style>(&terrain_options::style));
static_assert(terrain_options{}.style == terrain_style::whole_mesh);

struct engine_triangle {
  int indices[3];
};
using adapter = terrain_callback<vec, engine_triangle, tree_type, heap>;

inline void terrain(const tree_type& tree, adapter& ground, int** candidates,
                    engine_triangle** triangles, vec** vertices, int* count) {
  are<result<adapter>>(build_terrain_callback<vec, engine_triangle>(tree),
                       build_terrain_callback<vec, engine_triangle>(tree, {}, heap()));
  ground.query(vec{}, vec{}, candidates, triangles, vertices, count, count);
  ground.query(vec{}, vec{}, candidates, triangles, vertices, count, count, keep_all());
  ground.triangle(0) = std::as_const(ground).triangle(1);
  are<span<const uint32_t>>(ground.candidate_ids());
  are<size_t>(ground.memory_bytes());
}

}  // namespace public_names
