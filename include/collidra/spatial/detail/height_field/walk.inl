// A height field's boxes and triangles, made as a walk reaches them, and the walk of a box.

/// `grid_axis::at`, with the same roundings.
template <class T>
COLLIDRA_INLINE lanes<T> coordinates_at(const grid_axis<T>& axis, const lanes<T>& values) {
  return splat(axis.origin) + values * splat(axis.scale);
}

/// `point` has the column's coordinate in x, the height in y and the row's coordinate in z.
template <class T>
COLLIDRA_INLINE void store_in_grid_axes(const height_grid<T>& grid, const vec8<T>& point,
                                        T (&out)[3][8]) {
  T *const up = out[grid.up_axis], *const along = out[grid.row_axis];
  point.x.store(out[0]);
  point.y.store(up);
  point.z.store(along);
}

template <class T>
COLLIDRA_INLINE const boxes8<T>& boxes_in(tag /*backend*/, const height_field_source<T>& source,
                                          tree_link link, boxes8<T>& scratch) {
  const height_grid<T>& grid = source.layout->grid;
  const field_node<T>& parent = node_at(*source.layout, link);
  const level_shape<T>& shape = level_shapes<T>.of[parent.level];
  const lanes<T> lo = load_bytes(parent.sides[0], T{}), hi = load_bytes(parent.sides[1], T{});
  const lanes<T> is_used = lo <= hi;
  const lanes<T> column = splat(static_cast<T>(parent.column * int{field_node_unit}));
  const lanes<T> row = splat(static_cast<T>(parent.row * int{field_node_unit}));
  const grid_axis<T> height{parent.base, parent.step};
  const lanes<T> last_column = splat(static_cast<T>(grid.cell_columns));
  const lanes<T> last_row = splat(static_cast<T>(grid.cell_rows));
  const vec8<T> low{coordinates_at(grid.across, column + lanes<T>::load(shape.columns[0])),
                    coordinates_at(height, lo),
                    coordinates_at(grid.along, row + lanes<T>::load(shape.rows[0]))};
  const vec8<T> high{
      coordinates_at(grid.across, minimum(column + lanes<T>::load(shape.columns[1]), last_column)),
      coordinates_at(height, hi),
      coordinates_at(grid.along, minimum(row + lanes<T>::load(shape.rows[1]), last_row))};
  store_in_grid_axes(grid, select(is_used, low, splat(no_bounds<T>.lo)), scratch.sides[0]);
  store_in_grid_axes(grid, select(is_used, high, splat(no_bounds<T>.hi)), scratch.sides[1]);
  return scratch;
}

template <class T>
COLLIDRA_INLINE void gather_in(tag /*backend*/, const height_field_source<T>& source,
                               const std::uint32_t* ids, triangles8<T>& out) {
  gather_from_grid(source.layout->grid, ids, out);
}

template <class T>
COLLIDRA_INLINE void store_corner(const field_layout<T>& layout, int corner, const lanes<T>& column,
                                  const lanes<T>& row, const T* samples, std::size_t stride,
                                  triangles8<T>& out) {
  const height_grid<T>& grid = layout.grid;
  const leaf_shape<T>& leaf = layout.leaf;
  const vec8<T> point{
      coordinates_at(grid.across, column + lanes<T>::load(leaf.columns[corner])),
      coordinates_at(grid.height, shuffle_rows(samples, stride, leaf.slots[corner])),
      coordinates_at(grid.along, row + lanes<T>::load(leaf.rows[corner]))};
  store_in_grid_axes(grid, point, out.points[corner]);
}

/// The triangles of the 2 x 2 cells from `first`, which is any cell. If none is used, they are
/// not set.
template <class T>
COLLIDRA_INLINE leaf_view<T> leaf_at(const field_layout<T>& layout, cell_place first,
                                     leaf_scratch<T>& scratch) {
  const height_grid<T>& grid = layout.grid;
  if (COLLIDRA_UNLIKELY(!(has_block<2, 2>(grid, first.column, first.row)))) {
    const unsigned used = list_leaf(grid, first, scratch.ids);
    if (used != 0) gather_from_grid(grid, scratch.ids.ids, scratch.triangles);
    return {scratch.triangles, scratch.ids.ids, used};
  }
  T converted[12];
  const T* samples = converted;
  std::size_t stride = 4;
  // Rows are read four samples at a time, so the last leaf of one is copied too.
  if (grid.type == sample_type_of<T> && first.column + 2 != grid.cell_columns) {
    stride = grid.row_stride;
    samples = static_cast<const T*>(grid.samples) + first.row * stride + first.column;
  } else {
    convert_samples(grid, first, converted);
  }
  const lanes<T> column = splat(static_cast<T>(first.column));
  const lanes<T> row = splat(static_cast<T>(first.row));
  store_corner(layout, 0, column, row, samples, stride, scratch.triangles);
  store_corner(layout, 1, column, row, samples, stride, scratch.triangles);
  store_corner(layout, 2, column, row, samples, stride, scratch.triangles);
  const std::uint32_t id = 2 * (first.row * grid.cell_columns + first.column);
  for (unsigned lane = 0; lane < tree_width; ++lane)
    scratch.ids.ids[lane] = id + layout.leaf.ids.ids[lane];
  return {scratch.triangles, scratch.ids.ids, 0xFF};
}

template <class T>
COLLIDRA_INLINE leaf_view<T> leaf_in(tag /*backend*/, const height_field_source<T>& source,
                                     tree_link link, leaf_scratch<T>& scratch) {
  return leaf_at(*source.layout, first_cell_of(*source.layout, link), scratch);
}

/// Visits a few cells directly, whatever their heights.
template <class T, class Query>
COLLIDRA_INLINE bool walk_region(const height_field_source<T>& source, const bounds<T>& box,
                                 Query& query) {
  constexpr std::uint32_t most_cells = 64;
  if (is_empty(source)) return true;
  const field_layout<T>& layout = *source.layout;
  const height_grid<T>& grid = layout.grid;
  const T lowest = layout.frame.sides[0][1], highest = layout.frame.sides[1][1];
  if (box.hi[grid.up_axis] < lowest || box.lo[grid.up_axis] > highest) return true;
  const four_of<T> error = four_of<T>::load(layout.frame.error_bound);
  const auto [columns, rows] = cells_between(layout.frame, in_grid_space(layout, box.lo) - error,
                                             in_grid_space(layout, box.hi) + error);
  if (length_of(columns) * length_of(rows) > most_cells) return walk_any_order(source, query);
  for (std::uint32_t row = rows.first; row <= rows.last; row += 2) {
    for (std::uint32_t column = columns.first; column <= columns.last; column += 2) {
      leaf_scratch<T> scratch;
      const leaf_view<T> leaf = leaf_at(layout, {column, row}, scratch);
      if (leaf.used != 0 && !query.visit(leaf)) return false;
    }
  }
  return true;
}
