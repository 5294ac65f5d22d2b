// Every public template, with built-in arrays for vectors and std::pmr for memory. It is compiled
// once for each instruction set, as the function that COLLIDRA_UNIT names.
#include <collidra/collidra.hpp>
#include <collidra/files.hpp>
#include <collidra/generate.hpp>
#include <collidra/threads.hpp>

#include <memory_resource>
#include <optional>

#include "host.hpp"

#ifndef COLLIDRA_UNIT
#define COLLIDRA_UNIT baseline_unit
#endif

struct engine_vertex {
  float x, y, z;
};

struct engine_triangle {
  int indices[3];
};

namespace {

using namespace collidra;
using vec = float[3];
using memory = std::pmr::polymorphic_allocator<std::byte>;

constexpr vec points[8] = {{0, 0, 0}, {2, 0, 0}, {0, 4, 0}, {2, 4, 0},
                           {0, 0, 8}, {2, 0, 8}, {0, 4, 8}, {2, 4, 8}};
constexpr vec above = {1, 1, 12}, within = {1, 1, 4};
[[maybe_unused]] constexpr vec fall = {0, 0, -8};
constexpr ray<vec> down{{1, 1, 12}, {0, 0, -1}};
constexpr pose<vec> aside{{10, 0, 0}};
constexpr affine<vec> mirror{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 0, 0}};

bool is_about(double actual, double expected) {
  return actual > expected - 0.02 && actual < expected + 0.02;
}

template <class Index>
void cast_rays(const Index& index) {
  const auto hit = raycast(index, down);
  COLLIDRA_EXPECT(hit && hit->t == 4 && hit->point[2] == 8);
}

/// `shape` is three above the box.
template <class Index, class Shape>
void meet_shape(const Index& index, const Shape& shape) {
  COLLIDRA_EXPECT(!overlaps(index, shape));
  for_each_contact(index, shape, [](const contact<vec>&) { COLLIDRA_EXPECT(false); });
  const auto hit = sweep(index, shape, fall);
  COLLIDRA_EXPECT(hit && is_about(8 * hit->t, 3) && is_about(hit->normal[2], 1));
}

template <class Index>
void ask_everything(const Index& index, const memory& pool) {
  cast_rays(index);
  int crossings = 0;
  raycast_all(index, down, [&](const ray_hit<vec>&) { ++crossings; });
  COLLIDRA_EXPECT(crossings == 2 && raycast_any(index, down));
  const ray<vec> rays[] = {down, {{9, 9, 9}, {0, 0, 1}}};
  std::optional<ray_hit<vec>> hits[2];
  raycast_batch(index, rays, hits);
  COLLIDRA_EXPECT(hits[0] && hits[0]->t == 4 && !hits[1]);

  COLLIDRA_EXPECT(closest_point(index, above)->distance == 4);
  COLLIDRA_EXPECT(is_inside(index, within) && *signed_distance(index, within) == -1);

#ifndef COLLIDRA_SKIP_SHAPES  // They take g++ longer than all the rest.
  const sphere<vec> ball{{1, 1, 12}, 1};
  const capsule<vec> pill{{1, 1, 12}, {1, 1, 14}, 1};
  meet_shape(index, ball);
  meet_shape(index, pill);
  meet_shape(index, box<vec>{{1, 1, 12}, {1, 1, 1}});
  const auto hull = take(build_hull(points, {}, pool));
  meet_shape(index, posed_hull{hull, {{0, 0, 11}}});
  COLLIDRA_EXPECT(is_about(move_and_slide(index, ball, fall).shape.center[2], 9));
  move_options<> walking{};
  walking.up = {0, 0, 1};
  COLLIDRA_EXPECT(move_and_slide(index, pill, fall, walking).ground);
#endif

  auto terrain = take(build_terrain_callback<engine_vertex, engine_triangle>(index, {}, pool));
  int *candidates = nullptr, found = 0, count = 0;
  engine_triangle* triangles = nullptr;
  engine_vertex* vertices = nullptr;
  terrain.query({1, 1, 7}, {1, 1, 9}, &candidates, &triangles, &vertices, &found, &count);
  COLLIDRA_EXPECT(found == 2 && terrain.candidate_ids()[0] == 2 && terrain.memory_bytes() > 0);
}

template <class Tree, class Hash>
void meet_mesh(const Tree& tree, const Hash& hash) {
  const auto moved = take(place(hash, aside));
  COLLIDRA_EXPECT(bounds_of(moved)->hi[0] == 12 && triangle_corners(moved, 0)[0][0] >= 10);
  COLLIDRA_EXPECT(is_about(bounds_of(cone<vec>{{}, {0, 0, 1}, 2})->lo[0], -2));
  COLLIDRA_EXPECT(!overlaps(tree, moved) && is_about(separation(tree, moved)->distance, 8));
  int pairs = 0;
  const auto count = [&](std::uint32_t /*a*/, std::uint32_t /*b*/) { ++pairs; };
  for_each_self_intersection(tree, count);
  COLLIDRA_EXPECT(pairs == 0);
  for_each_intersection(tree, take(place(hash, mirror)), count);
  COLLIDRA_EXPECT(pairs >= 12);
}

template <class Tree>
void stage_it(const Tree& tree, const memory& pool) {
  scene<vec, memory> world(pool);
  const std::uint32_t mesh = take(world.add(tree, aside));
  const std::uint32_t block = take(world.add(box<vec>{{1, 1, 1}, {1, 1, 1}}));
  COLLIDRA_EXPECT(raycast(world, down)->instance == block && world.move(mesh, mirror) &&
                  world.optimize());
  cast_rays(world);
  const ray<vec> rays[] = {down};
  std::optional<scene_hit<ray_hit<vec>>> hits[1];
  raycast_batch(world, rays, hits);
  COLLIDRA_EXPECT(hits[0]->instance == mesh && *signed_distance(world, within) == -1);
  int found = 0;
  for_each_pair(world, [&](std::uint32_t /*a*/, std::uint32_t /*b*/) { ++found; });
  COLLIDRA_EXPECT(found == 1 && closest_point(world, above)->distance == 4);
#ifndef COLLIDRA_SKIP_SHAPES
  const sphere<vec> ball{{1, 1, 12}, 1}, sunk{{1, 1, 8.5F}, 1};
  meet_shape(world, ball);
  for_each_manifold(world, sunk,
                    [&](const manifold<vec>& patch) { found += static_cast<int>(patch.count); });
  COLLIDRA_EXPECT(found == 2 && is_about(separation(world, ball)->distance, 3));
  character hero(capsule<vec>{{1, 1, 12}, {1, 1, 14}, 1});
  hero.options.up = {0, 0, 1};
  COLLIDRA_EXPECT(hero.add_to(world) && hero.update(world, points[0], 1) && hero.ground());
  COLLIDRA_EXPECT(hero.set_height(world, 3) && is_about(hero.shape().b[2], 10) && hero.jump(1));
  COLLIDRA_EXPECT(hero.velocity()[2] == 0 && world.remove(hero.instance()));
#endif
  COLLIDRA_EXPECT(world.remove(block) && world.size() == 1);
}

void transform_it() {
  COLLIDRA_EXPECT(transform_point(compose(aside, inverse(aside)), above)[0] == 1);
  COLLIDRA_EXPECT(transform_direction(compose(mirror, take(inverse(mirror))), above)[0] == 1);
  COLLIDRA_EXPECT(transform_normal(mirror, points[1])[0] == -1);
  const float scalars[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  const std::uint16_t triangle[] = {0, 1, 2};
  COLLIDRA_EXPECT(validate_mesh(view_mesh(scalars, triangle)));
}

void index_it(const mesh_view<vec>& mesh, const memory& pool) {
  const thread_runner two(2);
  auto tree = take(build_bvh(mesh, {bvh_layout::full, bvh_quality::high, two}, pool));
  COLLIDRA_EXPECT(tree.refit());
  ask_everything(tree, pool);
  tree = take(build_bvh(mesh, {bvh_layout::compact, bvh_quality::fast}, pool));
  const auto stored = take(encode_bvh(tree, {}, pool));
  cast_rays(take(view_bvh(stored.data(), stored.size(), mesh, {})));

  const auto hash = take(build_spatial_hash(mesh, {}, pool));
  std::uint32_t ids[2];
  COLLIDRA_EXPECT(collect_candidates(hash, aabb<vec>{{1, 1, 7}, {1, 1, 9}}, ids, 2) == 2);
  cast_rays(take(place(hash, mirror)));
  meet_mesh(tree, hash);
  stage_it(tree, pool);
  COLLIDRA_EXPECT(!raycast(take(place(hash, aside, {1, 2, 3})), down));
}

void survey_it(const memory& pool) {
  std::int16_t heights[9] = {};
  height_field_options options{};
  options.up = height_axis::z;
  auto field = take(build_height_field<vec>(heights, 3, 3, options, pool));
  heights[4] = 8;
  COLLIDRA_EXPECT(field.refresh(1, 1, 1, 1) && raycast(field, down)->t == 4);
  COLLIDRA_EXPECT(overlaps(field, sphere<vec>{{1, 1, 12}, 5}) && field.mesh().point(4)[2] == 8);
  COLLIDRA_EXPECT(raycast(take(place(field, mirror)), down)->t == 4 && field.memory_bytes() > 0);
  field = take(build_height_field<vec>(&heights[0], 2, 2, options, pool));
}

void arrange_it(const mesh_view<vec>& mesh, const memory& pool) {
  const auto tree = take(build_bvh(mesh, {}, pool));
  scene<vec, memory> first(pool);
  for (int i = 0; i < 20; ++i) COLLIDRA_EXPECT(first.add(tree, aside));
  scene<vec, memory> world = std::move(first);
  const std::uint32_t ball = take(world.add(sphere<vec>{{}, 1}, aside, {1, 2, 3}));
  COLLIDRA_EXPECT(world.move(0, mirror) && world.move(0, aside) && world.refresh(0));
  COLLIDRA_EXPECT(world.set_layers(ball, 0) && world.remove(1) && world.optimize());
  int pairs = 0;
  for_each_pair(world, [&](std::uint32_t, std::uint32_t) { ++pairs; });
  COLLIDRA_EXPECT(pairs >= 153 && bounds_of(world) && bounds_of(world, ball));
}

void weigh_it(const mesh_view<vec>& mesh, const memory& pool) {
  const auto solid = take(mass_of_solid(mesh, 3, pool));
  const auto hull = take(build_hull(mesh, {}, pool));
  COLLIDRA_EXPECT(solid.mass == 192 && take(mass_of(hull, 3)).mass == 192);
  COLLIDRA_EXPECT(take(build_hull(hull.mesh(), {5, 6}, pool)).planes().size() <= 6);
  COLLIDRA_EXPECT(take(mass_of(posed_hull{hull, aside}, 3)).center[0] == 11);
  const mass_properties<vec> parts[] = {take(mass_of(sphere<vec>{{}, 1}, 3)),
                                        take(mass_of(capsule<vec>{{}, {0, 0, 1}, 1}, 3)),
                                        take(mass_of(cylinder<vec>{{}, {0, 0, 1}, 1}, 3)),
                                        take(mass_of(cone<vec>{{}, {0, 0, 1}, 1}, 3))};
  COLLIDRA_EXPECT(is_about(take(combine_mass(parts)).mass, 15 * 3.14159));
  COLLIDRA_EXPECT(take(transform_mass(solid, aside)).center[0] == 11);
  COLLIDRA_EXPECT(is_about(take(scale_to_mass(solid, 12)).inertia.zz, 20));
  COLLIDRA_EXPECT(is_about(take(principal_axes_of(solid.inertia)).moments[0], 320));
  const vec matrix[3] = {{2, 0, 0}, {0, 3, 0}, {0, 0, 4}};
  COLLIDRA_EXPECT(is_about(take(inverse_inertia(take(validate_inertia(matrix)))).zz, 0.25));

  body_mass<vec, memory> body(1, pool);
  const shape_handle first = take(body.add_shape(hull, 1));
  const shape_handle second = take(body.add_shape(box<vec>{{}, {1, 1, 1}}, 1));
  COLLIDRA_EXPECT(body.add_shape(mesh, 1) && body.add_shape(surface_shape{}, 1));
  COLLIDRA_EXPECT(body.set_density(first, 2) && body.stage_density(first, 3));
  COLLIDRA_EXPECT(body.remove_shape(second) && body.set_shape_options(first, {true}));
  COLLIDRA_EXPECT(body.set_custom_mass(parts[0]) && body.apply({}) && body.recalculate());
  COLLIDRA_EXPECT(body.set_mode(body_mode::dynamic) && body.set_locks(motion_locks::linear_y));
  COLLIDRA_EXPECT(body.set_state({{{10, 0, 0}}}) && body.world_center()[0] == 11);
  COLLIDRA_EXPECT(body.properties().mass == 192 && take(body.shape(first)).density == 3);
  COLLIDRA_EXPECT(body.state().awake && body.inverse_mass() > 0 && body.world_inverse_inertia());
  COLLIDRA_EXPECT(is_about(take(body.inertia(2, 2)), 320));
}

model<vec, memory> read_back(result<buffer<std::uint8_t, memory>> written) {
  const auto file = take(std::move(written));
  auto read = take(read_model<vec>(file.data(), file.size(), file.get_allocator()));
  COLLIDRA_EXPECT(read.mesh().triangle_count() == 12);
  return read;
}

void convert_it(const mesh_view<vec>& mesh, const memory& pool) {
  const auto whole = read_back(encode_obj(mesh, pool));
  read_back(encode_obj(whole, pool));
  read_back(encode_stl(mesh, {}, pool));
  read_back(encode_text_model(whole, pool));
  read_back(encode_collider(mesh, pool));
  read_back(encode_nnl(take(build_nnl(whole, {}, {}, pool)), pool));
  COLLIDRA_EXPECT(!whole.texture_triangle(0) && whole.triangle_material(0) == no_material);

  const auto soup = read_back(encode_stl(whole, {}, pool));
  constexpr clean_options everything{0.01, true, true, true, true, true};
  const auto cleaned = take(clean_model(soup, everything, pool));
  COLLIDRA_EXPECT(cleaned.model.mesh().point_count() == 8);
  COLLIDRA_EXPECT(take(clean_mesh(mesh, everything, pool)).report.closed_shells == 1);
  COLLIDRA_EXPECT(take(copy_mesh(mesh, pool)).points[7][2] == 8);
  COLLIDRA_EXPECT(transform_model(whole, mirror, pool));
  COLLIDRA_EXPECT(select_parts(
      whole, [](const model_part&) { return true; }, pool));

  const nnl_flags flags = take(parse_nnl_flags("stone"));
  const auto file = take(encode_nnl(take(build_nnl(mesh, flags, {}, pool)), pool));
  const auto level = take(decode_nnl<vec>(file.data(), file.size(), pool));
  COLLIDRA_EXPECT(level.cell_at(within) && level.filter(nnl_mover::camera)(0));
  COLLIDRA_EXPECT(level.flags(0).surface == nnl_surface::stone);
}

#ifndef COLLIDRA_SKIP_SHAPES
void mend_it(const mesh_view<vec>& mesh, const memory& pool) {
  const auto glb = take(encode_glb(read_back(encode_ply(mesh, pool)), pool));
  const auto kit = take(read_instanced_model<vec>(glb.data(), glb.size(), {}, pool));
  COLLIDRA_EXPECT(kit.placements().size() == 1 && kit.mesh(0).triangle_count() == 12);

  auto open = take(copy_mesh(mesh, pool));
  open.triangles.truncate(10);
  clean_options closing;
  closing.close_holes = true;
  COLLIDRA_EXPECT(take(clean_mesh(open.mesh(), closing, pool)).triangles.size() == 12);
  COLLIDRA_EXPECT(is_about(take(mass_of_shell(mesh, 0.5, 1)).mass, 56));

  const auto tree = take(build_bvh(open.mesh(), {}, pool));
  const auto solid = take(build_winding_solid(tree, pool));
  std::optional<signed_hit<vec>> hits[8];
  signed_closest_point_batch(solid, points, hits);
  COLLIDRA_EXPECT(hits[0] && is_inside(solid, within) && *signed_distance(solid, above) > 0);
}

void generate_it(const mesh_view<vec>& mesh, const memory& pool) {
  const auto made = take(decompose(mesh, {}, pool));
  COLLIDRA_EXPECT(is_about(take(mass_of_union(made.pieces(), 1, pool)).mass, 64));
  COLLIDRA_EXPECT(take(build_hulls(mesh, pool)).size() == 1);
  COLLIDRA_EXPECT(take(simplify(mesh, {0.01}, pool)).triangles.size() == 12);
  COLLIDRA_EXPECT(take(fit_box(points, {}, pool)).half_extents[2] == 4);
  COLLIDRA_EXPECT(take(fit_sphere(mesh, {}, pool)).radius > 4 && fit_capsule(mesh, {}, pool));
}
#endif

void save_it(const mesh_view<vec>& mesh, const memory& pool, const char* path) {
  std::remove(path);
  COLLIDRA_EXPECT(validate_mesh(mesh) && validate_collider(mesh));
  const sha256_digest digest = take(save_collider(path, mesh, pool));
  const auto bytes = take(read_file(path, pool));
  const auto view = take(view_collider(bytes.data(), bytes.size()));
  COLLIDRA_EXPECT(take(save_collider(path, view, digest, pool)) == take(sha256_file(path)));
  COLLIDRA_EXPECT(take(parse_sha256(to_hex(digest))) ==
                  take(load_collider<vec>(path, pool)).digest);
  std::remove(path);
}

template <class... Types>
void print_layouts() {
  (std::printf("%zu/%zu ", sizeof(Types), alignof(Types)), ...);
  std::puts("");
}

}  // namespace

/// Prints the size and alignment of the types that a host holds, and does the job.
void COLLIDRA_UNIT(const char* scratch_path) {
  using tree = bvh<vec, memory>;
  print_layouts<tree, bvh_view<vec>, spatial_hash<vec, memory>, placed_index<tree>,
                height_field<vec, memory>, mesh_view<vec>, owned_mesh<vec>, convex_hull<vec>,
                body_mass<vec>, model<vec>, nnl_level<vec>,
                terrain_callback<engine_vertex, engine_triangle, tree>, sha256_hasher, error,
                ray_hit<vec>, sweep_hit<vec>, contact<vec>, collider_view, loaded_collider<vec>>();

  // An allocator that was defaulted, not passed on, ends the program.
  std::pmr::set_default_resource(std::pmr::null_memory_resource());
  const memory pool(std::pmr::new_delete_resource());
  const auto mesh = view_mesh(points, box_triangles);
  index_it(mesh, pool);
  survey_it(pool);
  transform_it();
  arrange_it(mesh, pool);
  weigh_it(mesh, pool);
  convert_it(mesh, pool);
#ifndef COLLIDRA_SKIP_SHAPES
  mend_it(mesh, pool);
  generate_it(mesh, pool);
#endif
  save_it(mesh, pool, scratch_path);
}
