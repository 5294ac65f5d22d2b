// The points and triangles that a height field's samples stand for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../../core/mesh_view.hpp"
#include "../../height_field_options.hpp"

namespace collidra::detail {

enum class sample_type : std::uint8_t { none, float32, float64, int16, uint16 };

template <class Sample>
inline constexpr sample_type sample_type_of =
    std::is_same_v<Sample, float>           ? sample_type::float32
    : std::is_same_v<Sample, double>        ? sample_type::float64
    : std::is_same_v<Sample, std::int16_t>  ? sample_type::int16
    : std::is_same_v<Sample, std::uint16_t> ? sample_type::uint16
                                            : sample_type::none;

/// Takes a column's number, a row's or a sample's value to a coordinate. Rounding is monotone, so
/// the least and the greatest of some values give the bounds of their coordinates.
template <class T>
struct grid_axis {
  T origin, scale;

  COLLIDRA_INLINE T at(T value) const { return origin + mul(value, scale); }
};

/// From the first to the last, both included.
struct index_range {
  std::uint32_t first, last;
};

struct grid_rectangle {
  index_range columns, rows;
};

/// A corner of a triangle, from the first sample of its cell.
struct corner_offset {
  std::uint8_t column, row;
};

template <class T>
struct height_grid {
  const void* samples;
  const std::uint8_t* holes;  ///< May be null.
  std::size_t row_stride;
  std::uint32_t cell_columns, cell_rows;
  grid_axis<T> across, along, height;  ///< For columns, rows and samples.
  std::uint8_t row_axis, up_axis;
  sample_type type;
  std::uint8_t sample_bytes;
  corner_offset cell_corners[2][3];  ///< Of a cell's two triangles.
};

inline namespace COLLIDRA_ISA {

/// Calls `use` with a pointer to the samples, of their own type.
template <class T, class Use>
COLLIDRA_INLINE auto with_samples(const height_grid<T>& grid, Use use) {
  if (grid.type == sample_type::float32) return use(static_cast<const float*>(grid.samples));
  if (grid.type == sample_type::float64) return use(static_cast<const double*>(grid.samples));
  if (grid.type == sample_type::int16) return use(static_cast<const std::int16_t*>(grid.samples));
  return use(static_cast<const std::uint16_t*>(grid.samples));
}

template <class T>
vec3<T> field_point(const height_grid<T>& grid, std::uint32_t column, std::uint32_t row) {
  const std::size_t offset = row * grid.row_stride + column;
  const T height = grid.height.at(
      with_samples(grid, [&](const auto* samples) { return static_cast<T>(samples[offset]); }));
  const T x = grid.across.at(static_cast<T>(column)), other = grid.along.at(static_cast<T>(row));
  return grid.up_axis == 1 ? vec3<T>{x, height, other} : vec3<T>{x, other, height};
}

template <class T>
corners<T> field_triangle(const height_grid<T>& grid, std::uint32_t id) {
  const std::uint32_t row = id / 2 / grid.cell_columns, column = id / 2 % grid.cell_columns;
  const auto& [a, b, c] = grid.cell_corners[id % 2];
  return {field_point(grid, column + a.column, row + a.row),
          field_point(grid, column + b.column, row + b.row),
          field_point(grid, column + c.column, row + c.row)};
}

/// Whether a cell lies in the grid and is no hole.
template <class T>
COLLIDRA_INLINE bool has_cell(const height_grid<T>& grid, std::uint32_t column, std::uint32_t row) {
  return column < grid.cell_columns && row < grid.cell_rows &&
         (grid.holes == nullptr || grid.holes[row * grid.cell_columns + column] == 0);
}

/// Whether all cells of a block do. It may start outside the grid.
template <std::uint32_t Columns, std::uint32_t Rows, class T>
COLLIDRA_INLINE bool has_block(const height_grid<T>& grid, std::uint32_t column,
                               std::uint32_t row) {
  if (std::uint64_t{column} + Columns > grid.cell_columns ||
      std::uint64_t{row} + Rows > grid.cell_rows)
    return false;
  if (grid.holes == nullptr) return true;
  unsigned any = 0;
  for (std::size_t z = row; z < row + Rows; ++z) {
    for (std::size_t x = 0; x < Columns; ++x) any |= grid.holes[z * grid.cell_columns + column + x];
  }
  return any == 0;
}

/// The sizes must have been checked.
template <class T, class Sample>
height_grid<T> make_grid(const Sample* samples, std::size_t columns, std::size_t rows,
                         const height_field_options& options) {
  constexpr corner_offset cuts[2][2][3] = {{{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}},
                                           {{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 1}, {1, 0}}}};
  const bool is_y_up = options.up == height_axis::y;
  height_grid<T> grid{};
  grid.samples = samples;
  grid.holes = options.holes.empty() ? nullptr : options.holes.data();
  grid.row_stride = options.row_stride != 0 ? options.row_stride : columns;
  grid.cell_columns = static_cast<std::uint32_t>(columns - 1);
  grid.cell_rows = static_cast<std::uint32_t>(rows - 1);
  grid.up_axis = is_y_up ? 1 : 2;
  grid.row_axis = is_y_up ? 2 : 1;
  const vec3<T> origin = convert<T>(options.origin);
  grid.across = {origin.x, static_cast<T>(options.column_spacing)};
  grid.along = {origin[grid.row_axis], static_cast<T>(options.row_spacing)};
  grid.height = {origin[grid.up_axis], static_cast<T>(options.height_scale)};
  grid.type = sample_type_of<Sample>;
  grid.sample_bytes = sizeof(Sample);
  for (int half = 0; half < 2; ++half) {
    const auto& cut = cuts[options.diagonal == cell_diagonal::main ? 1 : 0][half];
    grid.cell_corners[half][0] = cut[0];
    grid.cell_corners[half][1] = cut[is_y_up ? 1 : 2];
    grid.cell_corners[half][2] = cut[is_y_up ? 2 : 1];
  }
  return grid;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
