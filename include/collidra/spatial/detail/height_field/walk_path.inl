// Follows a path over a height field. Nodes are culled in grid space, where their boxes need not be
// built. Triangles still come in the world, so no answer depends on it.

template <class T>
struct field_path_source : height_field_source<T> {
  slab_ray<T> line;
  unsigned entry_side[3];  ///< 1 on an axis where the path runs backward.
  bool culls_in_world;
};

/// One side of each child's box, for each axis. Those on the field's far edges reach beyond it.
template <class T>
COLLIDRA_INLINE vec8<T> planes_in_grid(const field_node<T>& parent, unsigned x, unsigned y,
                                       unsigned z) {
  const level_shape<T>& shape = level_shapes<T>.of[parent.level];
  return {splat(static_cast<T>(parent.column * int{field_node_unit})) +
              lanes<T>::load(shape.columns[x]),
          coordinates_at(grid_axis<T>{parent.base, parent.step}, load_bytes(parent.sides[y], T{})),
          splat(static_cast<T>(parent.row * int{field_node_unit})) + lanes<T>::load(shape.rows[z])};
}

template <class T, class Query>
COLLIDRA_INLINE unsigned open_children(const field_path_source<T>& source, tree_link link,
                                       Query& query, lanes<T>& keys) {
  if (COLLIDRA_UNLIKELY(source.culls_in_world)) {
    boxes8<T> scratch;
    return query.cull(boxes_in(tag{}, source, link, scratch), keys);
  }
  const field_node<T>& parent = node_at(*source.layout, link);
  const auto [x, y, z] = source.entry_side;
  return parent.used & source.line.enters(planes_in_grid(parent, x, y, z),
                                          planes_in_grid(parent, x ^ 1, y ^ 1, z ^ 1),
                                          query.limit(), keys);
}

/// Starts from the lowest level on which two nodes hold the whole path.
template <class T, class Query>
COLLIDRA_INLINE bool walk_path(const height_field_source<T>& source, const swept_box<T>& path,
                               Query& query) {
  if (is_empty(source)) return true;
  const field_layout<T>& layout = *source.layout;
  const grid_path<T> in_grid(layout, path);
  field_path_source<T> field;
  field.layout = &layout;
  field.line.set(first_three(in_grid.from), first_three(in_grid.step), first_three(in_grid.pad), 0);
  const unsigned backward = bits(in_grid.step < four_of<T>::all(0));
  for (unsigned axis = 0; axis < 3; ++axis) field.entry_side[axis] = backward >> axis & 1;
  field.culls_in_world = !in_grid.is_usable();

  node_pair starts{root_link, root_link};
  if (!COLLIDRA_UNLIKELY(field.culls_in_world)) {
    grid_rectangle cells;
    if (!in_grid.find_cells(layout, query.limit(), cells)) return true;
    starts = nodes_over(layout, cells, path.direction);
    prefetch(&node_at(layout, starts.nearer));
    prefetch(&node_at(layout, starts.farther));
    prefetch_if_few(layout, cells);
  }
  for (tree_link start = starts.nearer;; start = starts.farther) {
    if (!walk_along(field, query, start)) return false;
    if (start == starts.farther) return true;
  }
}
