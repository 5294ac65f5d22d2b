// Options of the readers, instanced models, and loading models by path.
#pragma once

#include <collidra/files.hpp>

#include <string_view>

#include "pins.hpp"

namespace public_names {

static_assert(count_from(6, {model_format::gltf, model_format::glb, model_format::ply}));
static_assert(has_members<uint32_t, uint32_t, uint32_t, bool, bool, buffer_source>(
    &read_options::max_gltf_points, &read_options::max_gltf_triangles,
    &read_options::max_gltf_parts, &read_options::allow_obj_without_faces,
    &read_options::keep_gltf_points, &read_options::buffers));
constexpr read_options plain_reading{};
static_assert(plain_reading.max_gltf_points == 1U << 26 &&
              plain_reading.max_gltf_triangles == 1U << 26 &&
              plain_reading.max_gltf_parts == 1U << 22 && !plain_reading.allow_obj_without_faces &&
              !plain_reading.keep_gltf_points);

using a_buffer_answer = result<span<const uint8_t>>;
static_assert(all_are<a_buffer_answer, buffer_source::answer,
                      std::invoke_result_t<const buffer_source&, std::string_view>,
                      std::invoke_result_t<buffer_folder<heap>&, std::string_view>>);
static_assert(std::is_convertible_v<buffer_folder<>&, buffer_source> &&
              std::is_constructible_v<bool, buffer_source> &&
              std::is_constructible_v<buffer_folder<>, const char*, heap>);

using a_placement = mesh_placement<vec>;
static_assert(has_members<std::string_view, uint32_t, affine<vec>>(&a_placement::name,
                                                                   &a_placement::mesh,
                                                                   &a_placement::transform));

inline void instanced_models(const void* data, const read_options& options,
                             const instanced_model<vec, heap>& level) {
  static_assert(
      all_are<result<model<vec>>, decltype(read_model<vec>(data, 0, options)),
              decltype(read_model<vec>(data, 0, options, heap())), decltype(load_model<vec>("")),
              decltype(load_model<vec>("", options, heap()))>);
  static_assert(all_are<result<model<vec3<float>>>, decltype(load_model(""))>);
  static_assert(all_are<result<instanced_model<vec>>, decltype(read_instanced_model<vec>(data, 0)),
                        decltype(read_instanced_model<vec>(data, 0, options, heap())),
                        decltype(load_instanced_model<vec>("")),
                        decltype(load_instanced_model<vec>("", options, heap()))>);
  static_assert(
      all_are<result<instanced_model<vec3<float>>>, decltype(read_instanced_model(data, 0)),
              decltype(load_instanced_model(""))>);
  static_assert(all_are<float, instanced_model<vec>::scalar_type>);
  are<model_format>(level.format());
  are<size_t>(level.mesh_count());
  are<view>(level.mesh(0));
  are<std::string_view>(level.mesh_name(0));
  are<span<const a_placement>>(level.placements());
}

}  // namespace public_names
