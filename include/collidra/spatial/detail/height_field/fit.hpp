// Lays out a height field's tree, and fits its nodes to the samples.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/detail/tolerances.hpp"
#include "blocks.hpp"
#include "layout.hpp"
#include "validate.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The heights of a node's children. `lo` is above `hi` for one that has no triangles.
template <class T>
struct child_heights {
  T lo[8], hi[8];
};

/// For triangles between the heights `lowest` and `highest`.
template <class T>
grid_frame<T> frame_of(const height_grid<T>& grid, T lowest, T highest) {
  const auto columns = static_cast<T>(grid.cell_columns), rows = static_cast<T>(grid.cell_rows);
  // A narrow phase may count a near miss of a triangle as a touch.
  const T near_miss =
      cull_rounding<T> * maximum(highest - lowest, maximum(grid.across.scale, grid.along.scale));
  // A coordinate takes two roundings, the way back three, and following a path a few more.
  const auto error_of = [near_miss](const grid_axis<T>& axis, T cells) {
    return 16 * epsilon<T> * (abs(axis.origin) / axis.scale + cells) + near_miss / axis.scale;
  };
  // The last term is more than `least_grid_speed` can add to a path.
  const T height_error = 16 * epsilon<T> * maximum(-lowest, highest) + near_miss +
                         4 * least_grid_speed<T> * far_in_grid<T>;
  // Following a path takes the samples' offsets as `int`.
  const T widest = grid.row_stride <= INT32_MAX / (grid.cell_rows + 1) ? 2 : 0;
  return {{grid.across.origin, 0, grid.along.origin, 0},
          {1 / grid.across.scale, 1, 1 / grid.along.scale, 0},
          {error_of(grid.across, columns), height_error, error_of(grid.along, rows), 0},
          {columns - 1, 0, rows - 1, 0},
          {{0, lowest, 0, 0}, {columns, highest, rows, 0}},
          widest};
}

template <class T>
leaf_shape<T> shape_of_leaf(const height_grid<T>& grid) {
  leaf_shape<T> leaf{};
  for (std::uint32_t lane = 0; lane < tree_width; ++lane) {
    leaf.ids.ids[lane] = lane / 4 * 2 * grid.cell_columns + lane % 4;
    for (int corner = 0; corner < 3; ++corner) {
      const corner_offset offset = grid.cell_corners[lane % 2][corner];
      const std::uint32_t column = lane / 2 % 2 + offset.column, row = lane / 4 + offset.row;
      leaf.columns[corner][lane] = static_cast<T>(column);
      leaf.rows[corner][lane] = static_cast<T>(row);
      leaf.slots[corner][lane] = 4 * row + column;
    }
  }
  return leaf;
}

/// Sets all that does not depend on the samples, and returns the number of nodes.
template <class T>
std::uint32_t lay_out_field(const height_grid<T>& grid, field_layout<T>& layout) {
  layout.grid = grid;
  layout.leaf = shape_of_leaf(grid);
  const std::uint32_t last_column = grid.cell_columns - 1, last_row = grid.cell_rows - 1;
  layout.leaf_row_shift = 4;
  while (last_column / 2 * link_step >> layout.leaf_row_shift != 0) ++layout.leaf_row_shift;

  const auto& shapes = level_shapes<T>.of;
  unsigned root = 0;
  while ((last_column >> shapes[root].column_shift | last_row >> shapes[root].row_shift) != 0)
    ++root;
  layout.root_level = root;
  std::uint32_t count = 0;
  for (unsigned level = root + 1; level-- != 0;) {
    const std::uint32_t columns = (last_column >> shapes[level].column_shift) + 1;
    layout.levels[level].nodes = {root_link + count * link_step, columns * link_step};
    count += columns * ((last_row >> shapes[level].row_shift) + 1);
  }
  link_grid children{tree_width, 1U << layout.leaf_row_shift};
  for (unsigned level = 0; level <= root; ++level) {
    const unsigned per_row = 1U << (shapes[level].column_shift - shapes[level].child_column_shift);
    for (unsigned lane = 0; lane < tree_width; ++lane) {
      layout.levels[level].child_offsets[lane] =
          link_at(children, lane % per_row, lane / per_row) - children.first;
    }
    layout.levels[level].children = children;
    children = layout.levels[level].nodes;
  }
  return count;
}

/// Rounds outward. Each product of a count and the step errs to the right side of the true
/// difference from the base, and adding the base then rounds monotonely.
template <class T>
COLLIDRA_INLINE void quantize(const child_heights<T>& heights, field_node<T>& out) {
  T lo = heights.lo[0], hi = heights.hi[0];
  for (unsigned lane = 1; lane < tree_width; ++lane) {
    lo = minimum(lo, heights.lo[lane]);
    hi = maximum(hi, heights.hi[lane]);
  }
  const T base = lo <= hi ? lo : 0, step = maximum(smallest_normal<T>, (hi - base) / 254);
  const T under = (1 - 8 * epsilon<T>) / step, over = (1 + 8 * epsilon<T>) / step;
  unsigned used = 0;
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    int first = 1, last = 0;
    if (heights.lo[lane] <= heights.hi[lane]) {
      first = static_cast<int>((heights.lo[lane] - base) * under);
      last = static_cast<int>((heights.hi[lane] - base) * over) + 1;
      used |= 1U << lane;
    }
    out.sides[0][lane] = static_cast<std::uint8_t>(first);
    out.sides[1][lane] = static_cast<std::uint8_t>(last);
  }
  out.base = base;
  out.step = step;
  out.used = static_cast<std::uint8_t>(used);
}

/// Of the 8 x 4 cells from `first`, all of which have triangles.
template <class T, class Sample>
COLLIDRA_INLINE child_heights<T> whole_leaf_heights(const height_grid<T>& grid,
                                                    const Sample* samples, cell_place first) {
  child_heights<T> heights;
  for (std::size_t half = 0; half < 2; ++half) {
    const Sample* const a = samples + (first.row + 2 * half) * grid.row_stride + first.column;
    const Sample *const b = a + grid.row_stride, *const c = b + grid.row_stride;
    Sample lo[9], hi[9];
    const auto span_column = [&](std::size_t x) {
      lo[x] = minimum(minimum(a[x], b[x]), c[x]);
      hi[x] = maximum(maximum(a[x], b[x]), c[x]);
    };
    // Eight apart from the ninth, so that compilers vectorise them.
    for (std::size_t x = 0; x < 8; ++x) span_column(x);
    span_column(8);
    for (std::size_t x = 0; x < 8; x += 2) {
      const T p = grid.height.at(static_cast<T>(minimum(minimum(lo[x], lo[x + 1]), lo[x + 2])));
      const T q = grid.height.at(static_cast<T>(maximum(maximum(hi[x], hi[x + 1]), hi[x + 2])));
      heights.lo[4 * half + x / 2] = minimum(p, q);  // The scale may be negative.
      heights.hi[4 * half + x / 2] = maximum(p, q);
    }
  }
  return heights;
}

template <class T>
COLLIDRA_INLINE child_heights<T> no_heights() {
  child_heights<T> heights;
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    heights.lo[lane] = infinity<T>;
    heights.hi[lane] = -infinity<T>;
  }
  return heights;
}

template <class T, class Sample>
COLLIDRA_INLINE child_heights<T> leaf_heights(const height_grid<T>& grid, const Sample* samples,
                                              cell_place first) {
  if (has_block<8, 4>(grid, first.column, first.row)) {
    return whole_leaf_heights(grid, samples, first);
  }
  child_heights<T> heights = no_heights<T>();
  for (std::uint32_t cell = 0; cell < 32; ++cell) {
    const std::uint32_t x = cell % 8, z = cell / 8, lane = z / 2 * 4 + x / 2;
    if (!has_cell(grid, first.column + x, first.row + z)) continue;
    const Sample* const a = samples + (first.row + z) * grid.row_stride + first.column + x;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const Sample sample = a[corner / 2 * grid.row_stride + corner % 2];
      const T height = grid.height.at(static_cast<T>(sample));
      heights.lo[lane] = minimum(heights.lo[lane], height);
      heights.hi[lane] = maximum(heights.hi[lane], height);
    }
  }
  return heights;
}

template <class T>
child_heights<T> node_heights(const field_layout<T>& layout, unsigned level, cell_place first) {
  const level_shape<T>& shape = level_shapes<T>.of[level];
  child_heights<T> heights = no_heights<T>();
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    const std::uint32_t column = first.column + static_cast<std::uint32_t>(shape.columns[0][lane]);
    const std::uint32_t row = first.row + static_cast<std::uint32_t>(shape.rows[0][lane]);
    if (column >= layout.grid.cell_columns || row >= layout.grid.cell_rows) continue;
    const field_node<T>& child =
        node_at(layout, link_at(layout.levels[level].children, column >> shape.child_column_shift,
                                row >> shape.child_row_shift));
    if (child.used == 0) continue;
    heights.lo[lane] = child.base;
    heights.hi[lane] = top_of(child);
  }
  return heights;
}

/// Writes each node of a level that holds any of `cells`, from `heights_of(its first cell)`.
template <class T, class HeightsOf>
void fit_level(const field_layout<T>& layout, unsigned level, const grid_rectangle& cells,
               HeightsOf heights_of) {
  const level_shape<T>& shape = level_shapes<T>.of[level];
  const unsigned column_shift = shape.column_shift, row_shift = shape.row_shift;
  for (std::uint32_t z = cells.rows.first >> row_shift; z <= cells.rows.last >> row_shift; ++z) {
    for (std::uint32_t x = cells.columns.first >> column_shift;
         x <= cells.columns.last >> column_shift; ++x) {
      const cell_place first{x << column_shift, z << row_shift};
      field_node<T>& out = node_at(layout, link_at(layout.levels[level].nodes, x, z));
      quantize(heights_of(first), out);
      out.column = static_cast<std::uint16_t>(first.column / field_node_unit);
      out.row = static_cast<std::uint16_t>(first.row / field_node_unit);
      out.level = static_cast<std::uint8_t>(level);
    }
  }
}

/// Fits all that lies above `cells`.
template <class T>
void fit_field(field_layout<T>& layout, const grid_rectangle& cells) {
  const height_grid<T> grid = layout.grid;
  with_samples(grid, [&](const auto* samples) {
    fit_level(layout, 0, cells,
              [&](cell_place first) { return leaf_heights(grid, samples, first); });
  });
  for (unsigned level = 1; level <= layout.root_level; ++level) {
    fit_level(layout, level, cells,
              [&](cell_place first) { return node_heights(layout, level, first); });
  }
  fit_blocks(layout, cells);
  layout.frame = frame_of(grid, layout.nodes[0].base, top_of(layout.nodes[0]));
}

/// `count` is not 0.
COLLIDRA_INLINE index_range range_of(std::size_t first, std::size_t count) {
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(first + count - 1)};
}

/// Checks a rectangle of samples, and then fits the cells that touch them.
template <class T>
result<void> refresh_samples(field_layout<T>& layout, const grid_rectangle& samples) {
  if (auto valid = validate_samples(layout.grid, samples); !valid) return valid;
  const auto touching = [](const index_range& range, std::uint32_t cells) {
    return index_range{maximum(range.first, 1) - 1, minimum(range.last, cells - 1)};
  };
  fit_field(layout, {touching(samples.columns, layout.grid.cell_columns),
                     touching(samples.rows, layout.grid.cell_rows)});
  return {};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
