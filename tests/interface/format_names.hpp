// Models, cleaning, formats and files.
#pragma once

#include <collidra/files.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "pins.hpp"

namespace public_names {

static_assert(count_from(0, {model_format::b3collider, model_format::ase, model_format::obj,
                             model_format::stl, model_format::dat, model_format::nnl}));
static_assert(has_members<std::string_view, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t>(
    &model_part::name, &model_part::first_triangle, &model_part::triangle_count,
    &model_part::first_point, &model_part::point_count, &model_part::material));
static_assert(has_members<std::string_view, std::string_view, uint32_t, uint32_t, uint32_t>(
    &model_material::name, &model_material::bitmap, &model_material::parent, &model_material::slot,
    &model_material::slot_count));
using a_texture_point = texture_point<float>;
static_assert(has_members<float, float>(&a_texture_point::u, &a_texture_point::v));
static_assert(no_material == UINT32_MAX);

using model_type = model<vec, heap>;

inline void models(const void* data, const model_type& scene) {
  are<result<model<vec3<float>>>>(read_model(data, 0));
  are<result<model_type>>(read_model<vec>(data, 0), read_model<vec>(data, 0, heap()));
  are<const char*>(format_name(scene.format()));
  are<view>(scene.mesh());
  are<span<const model_part>>(scene.parts());
  are<span<const model_material>>(scene.materials());
  are<uint32_t>(scene.triangle_material(0));
  are<span<const texture_point<model_type::scalar_type>>>(scene.texture_points());
  are<std::optional<triangle_indices>>(scene.texture_triangle(0));

  const auto keep = [](const model_part&) { return true; };
  const affine<vec> moved = text_model_placement(vec{}, {1, 1, 1}, {0, 0, 0});
  are<result<model_type>>(select_parts(scene, keep), select_parts(scene, keep, heap()),
                          transform_model(scene, moved), transform_model(scene, moved, heap()));
}

static_assert(
    has_members<std::optional<double>, bool, bool, bool, bool, bool, bool, std::optional<double>>(
        &clean_options::weld_distance, &clean_options::drop_collapsed,
        &clean_options::drop_zero_area, &clean_options::drop_repeated,
        &clean_options::drop_unused_points, &clean_options::fix_winding,
        &clean_options::close_holes, &clean_options::max_hole_area));
constexpr clean_options no_steps{};
static_assert(!no_steps.weld_distance && !no_steps.drop_collapsed && !no_steps.drop_zero_area &&
              !no_steps.drop_repeated && !no_steps.drop_unused_points && !no_steps.fix_winding);
static_assert(has_members(&clean_report::welded_points, &clean_report::unused_points,
                          &clean_report::collapsed_triangles, &clean_report::zero_area_triangles,
                          &clean_report::repeated_triangles, &clean_report::flipped_triangles,
                          &clean_report::closed_shells, &clean_report::cavities,
                          &clean_report::open_shells, &clean_report::non_orientable_shells));
static_assert(!no_steps.close_holes && !no_steps.max_hole_area);
static_assert(has_members<uint32_t, double, uint32_t, uint32_t, uint32_t, uint32_t, double>(
    &closing_report::open_edges, &closing_report::open_length, &closing_report::cracks,
    &closing_report::holes, &closing_report::holes_left, &closing_report::added_triangles,
    &closing_report::added_area));

inline void cleaning(const view& mesh, const model_type& scene) {
  const result<cleaned_mesh<vec, heap>> one = clean_mesh(mesh, no_steps, heap());
  const result<cleaned_model<vec, heap>> all = clean_model(scene, no_steps, heap());
  const owned_mesh<vec>& owned = *one;
  are<view>(owned.mesh(), clean_mesh(mesh, no_steps)->mesh());
  are<model_type>(all->model, clean_model(scene, no_steps)->model);
  are<buffer<uint32_t>>(one->source_triangles, all->source_triangles);
  are<clean_report>(one->report, all->report);
  closing_report closing;
  are<result<cleaned_mesh<vec>>>(clean_mesh(mesh, no_steps, closing),
                                 clean_mesh(mesh, no_steps, closing, heap()));
  are<result<cleaned_model<vec>>>(clean_model(scene, no_steps, closing),
                                  clean_model(scene, no_steps, closing, heap()));
}

static_assert(count_from(0, {stl_encoding::binary, stl_encoding::text}));
static_assert(has_members<stl_encoding>(&stl_options::encoding));
static_assert(stl_options{}.encoding == stl_encoding::binary);

inline void writers(const view& mesh, const model_type& scene) {
  are<result<bytes>>(encode_obj(mesh), encode_obj(mesh, heap()), encode_obj(scene),
                     encode_obj(scene, heap()));
  are<result<bytes>>(encode_stl(mesh), encode_stl(mesh, {}, heap()), encode_stl(scene),
                     encode_stl(scene, {}, heap()));
  are<result<bytes>>(encode_glb(mesh), encode_glb(mesh, heap()), encode_glb(scene),
                     encode_glb(scene, heap()));
  are<result<bytes>>(encode_ply(mesh), encode_ply(mesh, heap()), encode_ply(scene),
                     encode_ply(scene, heap()));
  are<result<bytes>>(encode_text_model(scene), encode_text_model(scene, heap()));
}

static_assert(count_from(0, {collider_use::hull, collider_use::mesh}));
static_assert(max_collider_points == 1 << 20 && max_collider_triangles == 1 << 20);

inline void colliders(const void* data, const view& mesh, const collider_view& bank) {
  constexpr collider_use use = collider_use::mesh;
  are<bool>(is_collider(data, 0));
  are<result<collider_view>>(view_collider(data, 0), view_collider(data, 0, use),
                             view_collider_bank(data, 0, 3, 1),
                             view_collider_bank(data, 0, 3, 1, use));
  are<result<void>>(validate_collider(data, 0), validate_collider(data, 0, use),
                    validate_collider(mesh), validate_collider(mesh, use));
  are<result<bytes>>(encode_collider(mesh), encode_collider(mesh, heap()), encode_collider(bank),
                     encode_collider(bank, heap()));
  are<result<owned_mesh<vec3<float>>>>(decode_collider(data, 0));
  are<result<owned_mesh<vec>>>(decode_collider<vec>(data, 0, heap()));

  are<size_t>(bank.point_count(), bank.triangle_count());
  are<span<const uint8_t>>(bank.bank());
  are<vec3<float>>(bank.point(0), bank.mesh()->point(0));
  are<triangle_indices>(bank.triangle(0));
  are<result<view>>(bank.mesh<vec>());
}

static_assert(default_file_size_limit >= INT32_MAX);

inline void files(file_path path, const expected_digest& old, const view& mesh,
                  const collider_view& bank, const std::string& text) {
  are<result<bytes>>(read_file(path), read_file(path, heap()), read_file(path, 9),
                     read_file(path, 9, heap()));
  are<result<sha256_digest>>(sha256_file("path"), sha256_file(text),
                             sha256_file(std::string_view()), sha256_file(std::filesystem::path()));
  are<result<sha256_digest>>(save_file(path, "", 0), save_file(path, "", 0, sha256_digest{}),
                             save_file(path, "", 0, "hex"), save_file(path, "", 0, text));
  are<result<sha256_digest>>(save_collider(path, mesh), save_collider(path, mesh, heap()),
                             save_collider(path, mesh, old), save_collider(path, mesh, old, heap()),
                             save_collider(path, bank), save_collider(path, bank, old));

  are<result<loaded_collider<vec3<float>>>>(load_collider(path));
  const result<loaded_collider<vec, heap>> loaded = load_collider<vec>(path, heap());
  const owned_mesh<vec>& owned = *loaded;
  are<view>(loaded->mesh(), owned.mesh());
  are<sha256_digest>(loaded->digest);
}

static_assert(count_from(0, {nnl_surface::unset, nnl_surface::dirt, nnl_surface::second_dirt,
                             nnl_surface::sand, nnl_surface::stone, nnl_surface::grass,
                             nnl_surface::water, nnl_surface::wood, nnl_surface::second_stone,
                             nnl_surface::metal}));
static_assert(count_from(0, {nnl_mover::character, nnl_mover::throwable, nnl_mover::camera}));
static_assert(has_members<uint32_t, bool>(&nnl_options::shift, &nnl_options::auto_walls));
static_assert(nnl_options{}.shift == 5 && nnl_options{}.auto_walls);
static_assert(has_members<nnl_surface, bool, bool, bool, bool, bool, uint16_t, uint16_t>(
    &nnl_flags::surface, &nnl_flags::shadow, &nnl_flags::pass_throwables, &nnl_flags::pass_camera,
    &nnl_flags::push_back, &nnl_flags::push_if_stuck, &nnl_flags::other_surface_bits,
    &nnl_flags::other_push_bits));
static_assert(nnl_flags::from_words(1, 4).push_word() == 1 &&
              nnl_flags::from_words(1, 4).surface_word() == 4);
static_assert(nnl_flags::from_words(0, 0) == nnl_flags{} &&
              nnl_flags::from_words(1, 0) != nnl_flags{});

using ids = span<const uint16_t>;
using cell_numbers = std::array<uint32_t, 3>;
static_assert(has_members<uint16_t, uint16_t, uint16_t, nnl_flags>(&nnl_face::normal, &nnl_face::lo,
                                                                   &nnl_face::hi,
                                                                   &nnl_face::flags));
static_assert(has_members<uint16_t, uint16_t, uint16_t, uint16_t, uint16_t, nnl_flags>(
    &nnl_edge::a, &nnl_edge::b, &nnl_edge::lo, &nnl_edge::hi, &nnl_edge::normal, &nnl_edge::flags));
static_assert(has_members<uint32_t, uint16_t>(&nnl_list::first, &nnl_list::count));
static_assert(has_members<cell_numbers, ids, ids, ids>(&nnl_cell::coordinates, &nnl_cell::triangles,
                                                       &nnl_cell::walls, &nnl_cell::edges));
static_assert(has_members<span<const nnl_face>, nnl_mover>(&nnl_filter::faces, &nnl_filter::mover));
static_assert(all_are<std::array<nnl_list, 3>, nnl_record>);

inline void levels(const void* data, const view& mesh, const model_type& scene) {
  const auto by_triangle = [](uint32_t) { return nnl_flags{}; };
  const auto by_part = [](const model_part&) { return nnl_flags{}; };
  are<result<nnl_level<vec>>>(
      build_nnl(mesh), build_nnl(mesh, nnl_flags{}), build_nnl(mesh, by_triangle, {}, heap()),
      build_nnl(scene), build_nnl(scene, by_part, {}, heap()), decode_nnl<vec>(data, 0, heap()));
  are<result<nnl_level<>>>(decode_nnl(data, 0), result<nnl_level<>>(nnl_level<>()));
  are<result<nnl_flags>>(parse_nnl_flags(nnl_surface_name(nnl_surface::wood)));

  const nnl_level<vec, heap> level{heap()};
  are<result<bytes>>(encode_nnl(level), encode_nnl(level, heap()));
  are<buffer<vec>>(level.points);
  are<buffer<triangle_indices>>(level.triangles);
  are<buffer<nnl_face>>(level.faces);
  are<buffer<nnl_edge>>(level.edges);
  are<buffer<vec3<float>>>(level.normals);
  are<vec3<nnl_level<vec>::scalar_type>>(level.origin);
  are<cell_numbers>(level.dimensions);
  are<uint32_t>(level.shift);
  are<buffer<uint16_t>>(level.grid, level.pool);
  are<buffer<nnl_record>>(level.records);
  are<view>(level.mesh());
  are<bool>(level.filter(nnl_mover::camera)(0));
  are<nnl_flags>(level.flags(0));
  are<std::optional<nnl_cell>>(level.cell_at({0, 0, 0}));
  are<ids>(level.entries(nnl_list{}));
}

}  // namespace public_names
