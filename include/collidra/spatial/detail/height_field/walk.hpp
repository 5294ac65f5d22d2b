// A height field as the walks see it. A small query finds its place in the grid by arithmetic, and
// skips the upper levels of the tree.
#pragma once

#include <cstdint>

#include "../traverse/walk.hpp"
#include "layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// With the column's coordinate first, then the height, and then the row's.
template <class T>
COLLIDRA_INLINE four_of<T> in_grid_axes(const height_grid<T>& grid, const vec3<T>& v) {
  return grid.up_axis == 1 ? packed(v) : four_of<T>::of(v.x, v.z, v.y, 0);
}

template <class T>
COLLIDRA_INLINE four_of<T> in_grid_space(const field_layout<T>& layout, const vec3<T>& point) {
  return (in_grid_axes(layout.grid, point) - four_of<T>::load(layout.frame.origin)) *
         four_of<T>::load(layout.frame.scale);
}

/// The cells of a box in grid space, or the nearest. NaN stands for no bound.
template <class T>
COLLIDRA_INLINE grid_rectangle cells_between(const grid_frame<T>& frame, const four_of<T>& lo,
                                             const four_of<T>& hi) {
  const four_of<T> zero = four_of<T>::all(0), end = four_of<T>::load(frame.last_cell);
  const vec3<T> first = first_three(minimum(maximum(zero, lo), end));
  const vec3<T> last = first_three(maximum(minimum(end, hi), zero));
  const auto cell = [](T at) { return static_cast<std::uint32_t>(at); };
  return {{cell(first.x), cell(last.x)}, {cell(first.z), cell(last.z)}};
}

/// A path in grid space, which is wider than `slab_ray` makes it in the world.
template <class T>
struct grid_path {
  using axes = four_of<T>;

  axes from, step, pad;

  COLLIDRA_INLINE grid_path(const field_layout<T>& layout, const swept_box<T>& path)
      : from(in_grid_space(layout, path.origin)) {
    const axes scale = axes::load(layout.frame.scale);
    const axes half = in_grid_axes(layout.grid, path.half_extent) * scale;
    const axes size = abs(in_grid_axes(layout.grid, path.origin)) * scale + half;
    step = in_grid_axes(layout.grid, path.direction) * scale;
    pad = half + size * axes::all(16 * epsilon<T>) + axes::load(layout.frame.error_bound);
  }

  /// False where overflow or underflow could tell, and for a wide shape, which culls better itself.
  COLLIDRA_INLINE bool is_usable() const {
    constexpr T far_off{0x1p60}, wide = 8;
    return bits((abs(from) + abs(step) < axes::all(far_off)) &
                (pad < axes::of(wide, far_off, wide, far_off))) == 15;
  }

  /// At least the cells in which, up to the time `limit`, it is within the field's heights. False
  /// if it never is.
  COLLIDRA_INLINE bool find_cells(const field_layout<T>& layout, T limit,
                                  grid_rectangle& out) const {
    constexpr T wider{1 + 0x1p-12}, tiny = smallest_normal<T> / epsilon<T>;
    const T rate = 1 / first_three(step).y;
    const T to_lowest = (layout.lowest - first_three(from + pad).y) * rate;
    const T to_highest = (layout.highest - first_three(from - pad).y) * rate;
    T entry = 0, exit = limit;
    // A level path, or an overflow, leaves the whole of it.
    if (is_finite(to_lowest - to_highest)) {
      entry = maximum(entry, minimum(to_lowest, to_highest));
      exit = minimum(exit, maximum(to_lowest, to_highest));
    }
    if (entry > exit * wider + tiny) return false;
    const axes start = step * axes::all(1 / wider) * axes::all(entry);
    const axes end = step * axes::all(wider) * axes::all(exit);
    out = cells_between(layout.frame, from - pad + minimum(start, end),
                        from + pad + maximum(start, end));
    return true;
  }
};

COLLIDRA_INLINE index_range coarsened(const index_range& range, unsigned shift) {
  return {range.first >> shift, range.last >> shift};
}

COLLIDRA_INLINE std::uint32_t length_of(const index_range& range) {
  return range.last - range.first + 1;
}

/// Starts on all the cache misses of a short path at once. A walk would meet them one by one.
template <class T>
COLLIDRA_INLINE void prefetch_if_few(const field_layout<T>& layout, const grid_rectangle& cells) {
  if (length_of(cells.columns) > 16 || length_of(cells.rows) > 16) return;
  const index_range columns = coarsened(cells.columns, level_shapes<T>.of[0].column_shift);
  const index_range rows = coarsened(cells.rows, level_shapes<T>.of[0].row_shift);
  for (std::uint32_t row = rows.first; row <= rows.last; ++row) {
    prefetch(&node_at(layout, link_at(layout.levels[0].nodes, columns.first, row)));
    prefetch(&node_at(layout, link_at(layout.levels[0].nodes, columns.last, row)));
  }
  prefetch_samples(layout.grid, cells);
}

/// One node, or two side by side.
struct node_pair {
  tree_link nearer, farther;
};

/// The lowest such that holds `cells`, in the order in which `direction` meets them. Level 0 is
/// passed over, as level 1 mostly stays in the cache and often ends the walk.
template <class T>
COLLIDRA_INLINE node_pair nodes_over(const field_layout<T>& layout, const grid_rectangle& cells,
                                     const vec3<T>& direction) {
  for (unsigned level = minimum(layout.root_level, 1);; ++level) {
    const index_range columns = coarsened(cells.columns, level_shapes<T>.of[level].column_shift);
    const index_range rows = coarsened(cells.rows, level_shapes<T>.of[level].row_shift);
    if (length_of(columns) + length_of(rows) > 3) continue;
    const tree_link first = link_at(layout.levels[level].nodes, columns.first, rows.first);
    const tree_link last = link_at(layout.levels[level].nodes, columns.last, rows.last);
    // A swap without a branch.
    const bool is_backward = direction[length_of(rows) == 1 ? 0 : layout.grid.row_axis] < 0;
    const tree_link swap = (first ^ last) & (0 - tree_link{is_backward});
    return {first ^ swap, last ^ swap};
  }
}

/// The values of the 3 x 3 samples from `first`, in rows of four.
template <class T>
COLLIDRA_NOINLINE void convert_samples(const height_grid<T>& grid, cell_place first, T (&out)[12]) {
  with_samples(grid, [&](const auto* samples) {
    for (std::size_t z = 0; z < 3; ++z) {
      const auto* const line = samples + (first.row + z) * grid.row_stride + first.column;
      using axes = baseline::pack<T, 4>;
      axes::of(static_cast<T>(line[0]), static_cast<T>(line[1]), static_cast<T>(line[2]), T{0})
          .store(out + 4 * z);
    }
  });
}

template <class T>
COLLIDRA_NOINLINE void gather_from_grid(const height_grid<T>& grid, const std::uint32_t* ids,
                                        triangles8<T>& out) {
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    set_lane(out, lane, field_triangle(grid, ids[lane]));
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../spatial/detail/height_field/walk.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/height_field/walk_path.inl"
#include "../../../simd/detail/each_backend.inl"
