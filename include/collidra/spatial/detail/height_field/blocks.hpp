// Fits the blocks of a height field, which a path is followed through, to its nodes.
#pragma once

#include <cstdint>

#include "layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Returns the number of blocks, with one to spare for a wide load of the last. Eight of the top
/// level's span the field.
template <class T>
std::uint32_t lay_out_blocks(field_layout<T>& layout) {
  std::uint32_t count = 0;
  for (unsigned level = 0;; ++level) {
    const unsigned shift = block_shift(level);
    const auto last_column = static_cast<int>((layout.grid.cell_columns - 1) >> shift);
    const auto last_row = static_cast<int>((layout.grid.cell_rows - 1) >> shift);
    layout.block_levels[level] = {count, {last_column, last_row}};
    count += static_cast<std::uint32_t>((last_column + 1) * (last_row + 1));
    if (maximum(last_column, last_row) < 8) return count + 1;
  }
}

template <class T>
COLLIDRA_INLINE field_block<T> merged(const field_block<T>& a, const field_block<T>& b) {
  return {{minimum(a.sides[0], b.sides[0]), minimum(a.sides[1], b.sides[1])}};
}

/// From the two nodes, or the 8 x 8 blocks, that it is made of.
template <class T>
COLLIDRA_INLINE field_block<T> fitted_block(const field_layout<T>& layout, unsigned level,
                                            std::uint32_t column, std::uint32_t row) {
  field_block<T> block{{largest<T>, largest<T>}};
  if (level == 0) {
    for (std::uint32_t z = 2 * row; z < 2 * row + 2 && 4 * z < layout.grid.cell_rows; ++z) {
      const field_node<T>& part = node_at(layout, link_at(layout.levels[0].nodes, column, z));
      if (part.used != 0) block = merged(block, {{part.base, -top_of(part)}});
    }
    return block;
  }
  const auto [last_column, last_row] = layout.block_levels[level - 1].last;
  for (std::uint32_t z = 8 * row; z <= minimum(8 * row + 7, std::uint32_t(last_row)); ++z) {
    for (std::uint32_t x = 8 * column; x <= minimum(8 * column + 7, std::uint32_t(last_column));
         ++x)
      block = merged(block, block_at(layout, level - 1, x, z));
  }
  return block;
}

/// Fits all that lie above `cells`, whose nodes have been fitted.
template <class T>
void fit_blocks(const field_layout<T>& layout, const grid_rectangle& cells) {
  for (unsigned level = 0;; ++level) {
    const unsigned shift = block_shift(level);
    for (std::uint32_t z = cells.rows.first >> shift; z <= cells.rows.last >> shift; ++z) {
      for (std::uint32_t x = cells.columns.first >> shift; x <= cells.columns.last >> shift; ++x)
        block_at(layout, level, x, z) = fitted_block(layout, level, x, z);
    }
    const auto [last_column, last_row] = layout.block_levels[level].last;
    if (maximum(last_column, last_row) < 8) return;
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
