// Follows a path over a height field without its tree: through blocks where it is clear of the
// ground, and slice by slice where it is near. Triangles still come in the world, so no answer
// depends on it.

/// Finds the slices in which a path may meet the surface, in its order.
template <class T>
class slice_search {
public:
  COLLIDRA_INLINE slice_search(const field_layout<T>& layout, const grid_path<T>& path)
      : layout_(layout), path_(path), first_(path.first_slice), next_(first_) {}

  /// Takes the next such slice together with the one after it, as a leaf is two cells long.
  COLLIDRA_INLINE bool take_pair(T limit) {
    while (open_ == 0) {
      const block_crossing<T> crossing = next_block_crossing(layout_, path_, next_);
      first_ = crossing.slice;
      if (first_ > path_.last_slice || COLLIDRA_UNLIKELY(!path_.reaches(first_, limit)))
        return false;
      next_ = minimum(first_ + slices_at_once, path_.last_slice + 1);
      open_ = cross_slices(layout_.grid, path_, first_, next_, cells_);
      if (path_.last_slice - path_.first_slice >= short_path &&
          crossing.last_u >= static_cast<T>(first_ + 4))
        prefetch_ahead();
    }
    lane_ = lowest_bit(open_);
    open_ &= ~(3U << lane_);
    next_ = maximum(next_, slice() + 2);
    return true;
  }

  /// The first of the pair, and the least and the greatest `v` of its cells.
  COLLIDRA_INLINE int slice() const { return first_ + static_cast<int>(lane_); }
  COLLIDRA_INLINE int least_v() const { return cells_.least[lane_ + 1]; }
  COLLIDRA_INLINE int greatest_v() const { return cells_.greatest[lane_ + 1]; }

private:
  /// For a path that stays near the ground: the samples of its next slices then arrive with those
  /// just asked for.
  COLLIDRA_INLINE void prefetch_ahead() const {
    constexpr int count = 12;
    const int from_u = minimum(next_, path_.last_slice),
              to_u = minimum(next_ + count, path_.last_slice);
    const int from_v = cells_.least[slices_at_once];
    const int to_v = clamped(from_v + static_cast<int>(path_.slope * count) + 1, path_.least_v,
                             path_.greatest_v);
    index_range ranges[2];
    ranges[path_.u_axis] = range_between(from_u ^ path_.mirror, to_u ^ path_.mirror);
    ranges[path_.u_axis ^ 1] = range_between(from_v, to_v);
    prefetch_samples(layout_.grid, {ranges[0], ranges[1]});
  }

  const field_layout<T>& layout_;
  const grid_path<T>& path_;
  int first_, next_;  ///< The first slice of the last test, and the first that is yet to be tested.
  unsigned open_ = 0, lane_ = 0;
  cell_runs cells_;
};

template <class T, class Query>
COLLIDRA_INLINE bool walk_path(const height_field_source<T>& source, const swept_box<T>& path,
                               Query& query) {
  if (is_empty(source)) return true;
  const field_layout<T>& layout = *source.layout;
  grid_path<T> in_grid;
  const path_course course = in_grid.set(layout, path, query.limit());
  if (COLLIDRA_UNLIKELY(course != path_course::crosses))
    return course == path_course::misses || walk_along(source, query);

  slice_search<T> search(layout, in_grid);
  while (search.take_pair(query.limit())) {
    // Backward, a pair's first cell is in its second slice, which may lie before the field.
    const int u = (search.slice() ^ in_grid.mirror) + in_grid.mirror;
    int v = search.least_v();
    do {
      leaf_scratch<T> scratch;
      const leaf_view<T> leaf = leaf_at(layout, in_grid.cell_at(u, v), scratch);
      if (leaf.used != 0 && !query.visit(leaf)) return false;
    } while ((v += 2) <= search.greatest_v());
    if (!in_grid.reaches(search.slice() + 2, query.limit())) break;
  }
  return true;
}
