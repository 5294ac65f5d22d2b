// Height fields.
#pragma once

#include <optional>
#include <vector>

#include "pins.hpp"

namespace public_names {

static_assert(count_from(0, {height_axis::y, height_axis::z}) &&
              count_from(0, {cell_diagonal::anti, cell_diagonal::main}));
static_assert(has_members<size_t, vec3<double>, double, double, double, height_axis, cell_diagonal,
                          span<const uint8_t>>(
    &height_field_options::row_stride, &height_field_options::origin,
    &height_field_options::column_spacing, &height_field_options::row_spacing,
    &height_field_options::height_scale, &height_field_options::up, &height_field_options::diagonal,
    &height_field_options::holes));
constexpr height_field_options plain_field{};
static_assert(plain_field.row_stride == 0 && plain_field.origin == vec3<double>{0, 0, 0} &&
              plain_field.column_spacing == 1 && plain_field.row_spacing == 1 &&
              plain_field.height_scale == 1 && plain_field.up == height_axis::y &&
              plain_field.diagonal == cell_diagonal::anti);
static_assert(max_height_field_side >= 262145 && max_height_field_cells >= 1U << 28);
static_assert(is_spatial_index_v<height_field<vec, heap>> &&
              all_are<vec, height_field<vec>::vector_type, height_field_mesh<vec>::vector_type> &&
              all_are<float, height_field<vec>::scalar_type, height_field_mesh<vec>::scalar_type>);

inline void height_fields(const std::vector<float>& heights, const double* wide,
                          span<const std::int16_t> shorts, const uint16_t (&levels)[4],
                          span<const std::uint8_t> holes) {
  const height_field_options options{2,    {0, 0, 0}, 1, 1, 1, height_axis::y, cell_diagonal::anti,
                                     holes};
  are<std::size_t>(options.row_stride);
  are<vec3<double>>(options.origin);
  are<double>(options.column_spacing, options.row_spacing, options.height_scale);
  are<height_axis>(options.up, height_axis::z);
  are<cell_diagonal>(options.diagonal, cell_diagonal::main);
  are<span<const std::uint8_t>>(options.holes);
  are<uint32_t>(max_height_field_side, max_height_field_cells);

  are<result<height_field<vec>>>(build_height_field<vec>(wide, 2, 2, options),
                                 build_height_field<vec>(shorts, 2, 2),
                                 build_height_field<vec>(levels, 2, 2, {}, default_allocator<>()));
  height_field<vec> field = *build_height_field<vec>(heights, 2, 2);
  are<result<void>>(field.refresh(), field.refresh(0, 0, 1, 1));
  const height_field_mesh<vec> mesh = field.mesh();
  are<std::size_t>(field.columns(), field.rows(), field.memory_bytes(), mesh.columns(), mesh.rows(),
                   mesh.point_count(), mesh.triangle_count());
  are<vec>(mesh.point(0));
  are<triangle_indices>(mesh.triangle(0));
  are<bool>(mesh.is_hole(0));
  are<result<placed_index<height_field<vec>>>>(place(field, pose<vec>{}));
  are<std::optional<ray_hit<vec>>>(raycast(field, ray<vec>{}));
}

}  // namespace public_names
