// The 8-wide tree of a height field: a min-max pyramid (Tevs, Ihrke and Seidel, "Maximum mipmaps",
// 2008). A leaf is 2 x 2 cells, and is not stored. A node has 4 x 2 children on even levels and
// 2 x 4 on odd ones, and stores only their heights. Nodes lie level by level from the root, and row
// by row. Beside them are the heights of square blocks, which a path reads without any descent.
#pragma once

#include <cstdint>

#include "../tree_layout.hpp"
#include "grid.hpp"

namespace collidra::detail {

/// Enough for `max_height_field_side`. Level 0 is that of the nodes whose children are leaves.
inline constexpr unsigned max_field_levels = 12;
/// A node's column and row are stored in units of this many cells.
inline constexpr std::uint32_t field_node_unit = 4;

/// Child `i` lies between the heights `base + sides[0][i] * step` and `base + sides[1][i] * step`.
template <class T>
struct alignas(sizeof(T) == 4 ? 32 : 8) field_node {
  T base, step;
  std::uint8_t sides[2][8];  ///< The first is the greater for a child with no triangles.
  std::uint16_t column, row;
  std::uint8_t level;
  std::uint8_t used;  ///< A bit for each child that has triangles.
};

/// What a level is in every field.
template <class T>
struct level_shape {
  /// The children's first and last samples, from the node's first.
  T columns[2][8], rows[2][8];
  /// The base-2 logarithms of a node's cells and of a child's, on each side.
  unsigned column_shift, row_shift, child_column_shift, child_row_shift;
};

template <class T>
struct level_shape_table {
  level_shape<T> of[max_field_levels] = {};

  constexpr level_shape_table() {
    unsigned column_shift = 1, row_shift = 1;
    for (unsigned level = 0; level < max_field_levels; ++level) {
      const unsigned split = 2 - level % 2;
      for (unsigned lane = 0; lane < tree_width; ++lane) {
        for (unsigned side = 0; side < 2; ++side) {
          of[level].columns[side][lane] = T((lane % (1U << split) + side) << column_shift);
          of[level].rows[side][lane] = T(((lane >> split) + side) << row_shift);
        }
      }
      of[level].child_column_shift = column_shift;
      of[level].child_row_shift = row_shift;
      of[level].column_shift = column_shift += split;
      of[level].row_shift = row_shift += 3 - split;
    }
  }
};
template <class T>
inline constexpr level_shape_table<T> level_shapes;

/// Nodes or leaves, row by row. Links rise by `link_step` along a row.
struct link_grid {
  tree_link first, row_step;
};
inline constexpr tree_link link_step = 16;

struct field_level {
  link_grid nodes, children;
  tree_link child_offsets[8];  ///< From a node's first child.
};

/// The corners of a leaf's triangles, as [corner][lane], from its first sample.
template <class T>
struct leaf_shape {
  T columns[3][8], rows[3][8];
  std::uint32_t slots[3][8];  ///< 4 * row + column.
  leaf_ids ids;               ///< From its first triangle.
};

/// The least height in a square of cells, and minus the greatest. Both are `largest` if it has no
/// triangles.
template <class T>
struct field_block {
  T sides[2];
};

/// Enough for `max_height_field_side`.
inline constexpr unsigned max_block_levels = 5;

/// Blocks, row by row.
struct block_level {
  std::uint32_t first;
  int last[2];  ///< Column and row.
};

/// A path is followed in grid space while its coordinates, speeds and times are under this.
template <class T>
inline constexpr T far_in_grid = 0x1p60;
/// A path that is slower along an axis is taken to be this fast, so that it can be divided by.
template <class T>
inline constexpr T least_grid_speed = smallest_normal<T> / epsilon<T>;

/// Takes a point to grid space: its column, its height and its row. Each fourth number is 0.
template <class T>
struct grid_frame {
  T origin[4], scale[4];
  T error_bound[4];  ///< Of a point of the field, on its way to the world and back.
  T last_cell[4];
  T sides[2][4];  ///< Of a box that holds the triangles.
  T widest;       ///< A path that reaches this many cells to a side is left to the tree.
};

template <class T>
struct field_layout {
  height_grid<T> grid;
  field_node<T>* nodes;
  field_block<T>* blocks;
  grid_frame<T> frame;
  unsigned leaf_row_shift;  ///< A leaf's link has its row above this bit, and its column below.
  unsigned root_level;
  leaf_shape<T> leaf;
  block_level block_levels[max_block_levels];
  field_level levels[max_field_levels];
};

/// One type for every kind of sample and allocator. It outlasts a move of its field, and sees each
/// refresh.
template <class T>
struct height_field_source {
  using scalar_type = T;

  const field_layout<T>* layout;  ///< Null for a field that was moved from.
  bool is_mirrored = false;
};

template <class T>
inline constexpr bool has_cheap_leaves<height_field_source<T>> = true;

struct field_links {
  const tree_link* offsets;
  tree_link first;
  unsigned used;

  COLLIDRA_INLINE tree_link operator[](unsigned lane) const {
    return (first + offsets[lane]) & (0 - (used >> lane & 1));
  }
};

struct cell_place {
  std::uint32_t column, row;
};

inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE tree_link link_at(const link_grid& grid, std::uint32_t column, std::uint32_t row) {
  return grid.first + column * link_step + row * grid.row_step;
}

template <class T>
COLLIDRA_INLINE field_node<T>& node_at(const field_layout<T>& layout, tree_link link) {
  return layout.nodes[link / link_step];
}

/// The base-2 logarithm of a block's side: 8 cells on level 0, and 8 times as many on each above.
constexpr unsigned block_shift(unsigned level) { return 3 * level + 3; }

template <class T>
COLLIDRA_INLINE field_block<T>& block_at(const field_layout<T>& layout, unsigned level,
                                         std::uint32_t column, std::uint32_t row) {
  const block_level& blocks = layout.block_levels[level];
  return layout
      .blocks[blocks.first + column + row * static_cast<std::uint32_t>(blocks.last[0] + 1)];
}

template <class T>
COLLIDRA_INLINE T top_of(const field_node<T>& parent) {
  return parent.base + mul(parent.step, 255);
}

/// The first cell of a leaf.
template <class T>
COLLIDRA_INLINE cell_place first_cell_of(const field_layout<T>& layout, tree_link leaf) {
  return {(leaf & ((1U << layout.leaf_row_shift) - 1)) / link_step * 2,
          (leaf >> layout.leaf_row_shift) * 2};
}

/// The ids of the triangles in the 2 x 2 cells from `first`, and a bit for each lane that has one.
/// A column or a row of -1 lies before the grid.
template <class T>
unsigned list_leaf(const height_grid<T>& grid, cell_place first, leaf_ids& out) {
  unsigned count = 0;
  std::uint32_t id = 0;
  for (std::uint32_t cell = 0; cell < 4; ++cell) {
    const std::uint32_t column = first.column + cell % 2, row = first.row + cell / 2;
    if (!has_cell(grid, column, row)) continue;
    out.ids[count++] = id = 2 * (row * grid.cell_columns + column);
    out.ids[count++] = ++id;
  }
  for (unsigned lane = count; lane < tree_width; ++lane) out.ids[lane] = id;
  return (1U << count) - 1;
}

template <class T>
COLLIDRA_INLINE bool is_empty(const height_field_source<T>& source) {
  return source.layout == nullptr || source.layout->nodes[0].used == 0;
}

template <class T>
COLLIDRA_INLINE field_links links_in(const height_field_source<T>& source, tree_link link) {
  const field_node<T>& parent = node_at(*source.layout, link);
  const field_level& level = source.layout->levels[parent.level];
  const level_shape<T>& shape = level_shapes<T>.of[parent.level];
  return {level.child_offsets,
          link_at(level.children, parent.column * field_node_unit >> shape.child_column_shift,
                  parent.row * field_node_unit >> shape.child_row_shift),
          parent.used};
}

template <class T>
COLLIDRA_INLINE const std::uint32_t* ids_in(const height_field_source<T>& source, tree_link link,
                                            leaf_ids& scratch) {
  list_leaf(source.layout->grid, first_cell_of(*source.layout, link), scratch);
  return scratch.ids;
}

/// Prefetches both ends of each row, which in `float` is all of up to 16 columns.
template <class T>
COLLIDRA_INLINE void prefetch_samples(const height_grid<T>& grid, const grid_rectangle& cells) {
  const std::size_t bytes = grid.sample_bytes, stride = grid.row_stride * bytes;
  const std::size_t left = cells.columns.first * bytes, right = (cells.columns.last + 1) * bytes;
  const auto* const samples = static_cast<const unsigned char*>(grid.samples);
  for (std::size_t row = cells.rows.first; row <= cells.rows.last + 1; ++row) {
    prefetch(samples + row * stride + left);
    prefetch(samples + row * stride + right);
  }
}

/// The column and row of a node among those of its level.
COLLIDRA_INLINE cell_place place_in(const link_grid& grid, tree_link link) {
  return {(link - grid.first) % grid.row_step / link_step, (link - grid.first) / grid.row_step};
}

/// A node of the lowest two levels comes with what is under it, so that the cache misses overlap.
template <class T>
COLLIDRA_INLINE void prefetch_link(const height_field_source<T>& source, tree_link link) {
  if (is_leaf(link)) return;
  const field_layout<T>& layout = *source.layout;
  const height_grid<T>& grid = layout.grid;
  prefetch(&node_at(layout, link));
  const link_grid &bottom = layout.levels[0].nodes, &above = layout.levels[1].nodes;
  if (link >= bottom.first) {
    const cell_place node = place_in(bottom, link);
    const std::uint32_t column = node.column * 8, row = node.row * 4;
    if (column + 8 > grid.cell_columns || row + 4 > grid.cell_rows) return;
    prefetch_samples(grid, {{column, column + 7}, {row, row + 3}});
  } else if (link >= above.first) {
    const cell_place node = place_in(above, link);
    if (node.row * 16 + 16 > grid.cell_rows) return;
    for (std::uint32_t row = 0; row < 4; ++row)
      prefetch(&node_at(layout, link_at(bottom, node.column * 2, node.row * 4 + row)));
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
