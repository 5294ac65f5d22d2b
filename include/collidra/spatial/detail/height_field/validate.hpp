// The checks of a height field's sizes, options and samples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../../core/result.hpp"
#include "grid.hpp"

namespace collidra::detail {

/// Whether an argument is a pointer, or a range whose elements outlive the call.
template <class Array, class = void>
inline constexpr bool is_borrowed_array = std::is_pointer_v<std::remove_reference_t<Array>>;
template <class Array>
inline constexpr bool is_borrowed_array<Array, std::enable_if_t<is_range<Array>>> =
    outlives_call<Array>;

/// The size of an array that was passed as a pointer.
inline constexpr std::size_t unknown_size = SIZE_MAX;

/// Leaves room for the difference of two heights, and for a box that is rounded outward.
template <class T>
inline constexpr T greatest_height = largest<T> / 4;

inline namespace COLLIDRA_ISA {

COLLIDRA_LAZY result<void> validate_field_size(std::size_t columns, std::size_t rows,
                                               std::size_t sample_count, std::size_t sample_bytes,
                                               const height_field_options& options) {
  if (columns < 2 || rows < 2) {
    return fail(errc::too_few_points, nowhere, "a height field needs 2 x 2 samples, but has ",
                columns, " x ", rows);
  }
  const std::uint64_t cells = std::uint64_t{columns - 1} * (rows - 1);
  if (maximum(columns, rows) > max_height_field_side || cells > max_height_field_cells) {
    return fail(errc::limit_exceeded, nowhere, columns, " x ", rows,
                " samples are too many: a height field has up to ", max_height_field_side,
                " a side, and ", max_height_field_cells, " cells");
  }
  const std::size_t stride = options.row_stride != 0 ? options.row_stride : columns;
  if (stride < columns || stride > (SIZE_MAX / sample_bytes - columns) / (rows - 1)) {
    return fail(errc::invalid_argument, nowhere, "a row stride of ", stride,
                " samples does not suit ", columns, " columns and ", rows, " rows");
  }
  // Samples to spare are a sign of a wrong width, unless a stride says that they are meant.
  const std::size_t needed = (rows - 1) * stride + columns;
  if (sample_count != unknown_size &&
      (options.row_stride != 0 ? sample_count < needed : sample_count != needed)) {
    return fail(errc::count_mismatch, nowhere, columns, " columns and ", rows, " rows take ",
                needed, " samples, but the array has ", sample_count,
                sample_count > needed ? "; set row_stride to use a part of it" : "");
  }
  if (!options.holes.empty() && options.holes.size() != cells) {
    return fail(errc::count_mismatch, nowhere, "the field has ", cells, " cells, but holes has ",
                options.holes.size(), " bytes");
  }
  return {};
}

template <class T>
result<void> validate_field_options(const height_field_options& options) {
  const struct {
    const char* name;
    double value;
    bool is_spacing;
  } numbers[] = {
      {"origin.x", options.origin.x, false},      {"origin.y", options.origin.y, false},
      {"origin.z", options.origin.z, false},      {"column_spacing", options.column_spacing, true},
      {"row_spacing", options.row_spacing, true}, {"height_scale", options.height_scale, false}};
  for (const auto& [name, value, is_spacing] : numbers) {
    if (!is_finite(value)) return fail(errc::non_finite, nowhere, name, " is not finite");
    if (is_spacing && value <= 0) {
      return fail(errc::invalid_argument, nowhere, name, " is not positive");
    }
    if (abs(value) > double{largest<T>} || (is_spacing && value < double{smallest_normal<T>})) {
      return fail(errc::not_representable, nowhere, name, " does not fit the scalar type");
    }
  }
  if (options.up > height_axis::z || options.diagonal > cell_diagonal::main) {
    return fail(errc::invalid_argument, nowhere, "up or diagonal is none of its named values");
  }
  return {};
}

template <class T>
result<void> validate_extent(const height_grid<T>& grid) {
  if (is_finite(grid.across.at(static_cast<T>(grid.cell_columns))) &&
      is_finite(grid.along.at(static_cast<T>(grid.cell_rows)))) {
    return {};
  }
  return fail(errc::not_representable, nowhere, "the spacing takes the field out of range");
}

/// Names the first bad sample of a rectangle of samples.
template <class T>
result<void> validate_samples(const height_grid<T>& grid, const grid_rectangle& area) {
  return with_samples(grid, [&](const auto* samples) -> result<void> {
    const grid_axis<T> height = grid.height;
    for (std::size_t row = area.rows.first; row <= area.rows.last; ++row) {
      const auto* const line = samples + row * grid.row_stride;
      for (std::size_t column = area.columns.first; column <= area.columns.last; ++column) {
        // On the bits, where NaN is above all numbers whatever the compiler's flags.
        const T size = abs(height.at(static_cast<T>(line[column])));
        if (bit_cast<bits_t<T>>(size) <= bit_cast<bits_t<T>>(greatest_height<T>)) continue;
        const bool is_number = is_finite(static_cast<double>(line[column]));
        return fail(is_number ? errc::not_representable : errc::non_finite,
                    at_point(row * (grid.cell_columns + 1) + column), "the sample in column ",
                    column, " of row ", row,
                    is_number ? " gives a height that is out of range" : " is not finite");
      }
    }
    return {};
  });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
