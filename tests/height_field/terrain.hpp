// Samples, and the mesh that the manual says they stand for, made with none of the field's code.
#pragma once

#include <collidra/spatial/bvh.hpp>
#include <collidra/spatial/height_field.hpp>

#include <cstdint>
#include <utility>
#include <vector>

#include "../support/catch.hpp"
#include "../support/random.hpp"

namespace field_tests {

using namespace collidra;
using dvec3 = vec3<double>;

template <class T>
T take(result<T> made) {
  INFO((made ? "" : made.error().message()));
  REQUIRE(made.has_value());
  return std::move(*made);
}

/// Moves a field far off and spaces it unevenly, with a height scale of either sign.
inline void place_at_random(height_field_options& options, double most_scale,
                            support::random& numbers) {
  options.origin = numbers.in_cube(-3000, 3000);
  options.column_spacing = numbers.between(0.1, 3);
  options.row_spacing = numbers.between(0.1, 3);
  options.height_scale = numbers.between(-most_scale, most_scale);
}

/// The triangles that are no holes, in order, so that ties go to the same ones as in the field.
template <class T>
struct terrain_mesh {
  std::vector<vec3<T>> points;
  std::vector<triangle_indices> triangles;
  std::vector<std::uint32_t> field_ids;

  bvh<vec3<T>> tree() const { return take(build_bvh(view_mesh(points, triangles))); }
};

template <class Sample>
struct terrain {
  std::uint32_t columns, rows;
  height_field_options options;
  std::vector<Sample> samples;
  std::vector<std::uint8_t> holes;

  /// One cell in `hole_odds` is a hole, and none for 0.
  terrain(std::uint32_t column_count, std::uint32_t row_count, support::random& numbers,
          const height_field_options& chosen = {}, std::uint32_t hole_odds = 0)
      : columns(column_count), rows(row_count), options(chosen) {
    samples.resize((rows - 1) * stride() + columns);
    for (std::uint32_t row = 0; row < rows; ++row) {
      for (std::uint32_t column = 0; column < columns; ++column) {
        // Flat strips make ties, and a slope makes the boxes differ.
        const double slope = (column / 4 + row / 8) % 16, low = std::is_signed_v<Sample> ? -8 : 0;
        at(column, row) =
            static_cast<Sample>(column % 11 < 3 ? 2 : low + slope + numbers.between(0, 3));
      }
    }
    if (hole_odds == 0) return;
    holes.resize(std::size_t{columns - 1} * (rows - 1));
    for (std::uint8_t& hole : holes) hole = numbers.below(hole_odds) == 0 ? 7 : 0;
  }

  std::size_t stride() const { return options.row_stride != 0 ? options.row_stride : columns; }
  Sample& at(std::uint32_t column, std::uint32_t row) { return samples[row * stride() + column]; }

  template <class T>
  height_field<vec3<T>> field() const {
    height_field_options all = options;
    all.holes = holes;
    return take(build_height_field<vec3<T>>(samples, columns, rows, all));
  }

  template <class T>
  terrain_mesh<T> mesh() const {
    const bool is_y_up = options.up == height_axis::y;
    const auto times = [](auto value, double scale) {
      return detail::mul(static_cast<T>(value), static_cast<T>(scale));
    };
    terrain_mesh<T> out;
    for (std::uint32_t row = 0; row < rows; ++row) {
      for (std::uint32_t column = 0; column < columns; ++column) {
        const T x = times(column, options.column_spacing), along = times(row, options.row_spacing);
        const T height = times(samples[row * stride() + column], options.height_scale);
        out.points.push_back(detail::convert<T>(options.origin) +
                             (is_y_up ? vec3<T>{x, height, along} : vec3<T>{x, along, height}));
        const std::uint32_t cell = row * (columns - 1) + column;
        if (column + 1 == columns || row + 1 == rows || (!holes.empty() && holes[cell] != 0))
          continue;
        const std::uint32_t a = row * columns + column, b = a + columns;
        const bool is_anti = options.diagonal == cell_diagonal::anti;
        triangle_indices pair[2] = {{a, b, is_anti ? a + 1 : b + 1}, {a + 1, b, b + 1}};
        if (!is_anti) pair[1] = {a, b + 1, a + 1};
        for (std::uint32_t half = 0; half < 2; ++half) {
          if (!is_y_up) std::swap(pair[half][1], pair[half][2]);
          out.triangles.push_back(pair[half]);
          out.field_ids.push_back(2 * cell + half);
        }
      }
    }
    return out;
  }
};

}  // namespace field_tests
