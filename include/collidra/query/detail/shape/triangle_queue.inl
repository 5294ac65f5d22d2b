// Fills a `triangle_queue` by leaves, and reads it by quads.

template <class T>
COLLIDRA_INLINE void enqueue(const leaf_view<T>& leaf, unsigned wanted, triangle_queue<T>& queue) {
  const std::size_t first = queue.size;
  const std::uint32_t* const end = append_lanes(leaf.ids, wanted, queue.ids + first);
  for (std::size_t lane = 0; lane < tree_width; ++lane)
    queue.instances[first + lane] = leaf.instance;
  append_columns(leaf.triangles.points, wanted, queue.points, first);
  queue.size = static_cast<unsigned>(end - queue.ids);
}

/// Empties it, and returns how many triangles can still be read until it is next added to.
template <class T>
COLLIDRA_INLINE unsigned take_all(triangle_queue<T>& queue) {
  for (auto& corner : queue.points) {
    for (T* row : corner) four_of<T>::all(0).store(row + queue.size);
  }
  return std::exchange(queue.size, 0U);
}

template <class T, std::size_t Length>
COLLIDRA_INLINE quad_vec quad_at(const T (&axes)[3][Length], unsigned first) {
  return {load_quad(axes[0] + first), load_quad(axes[1] + first), load_quad(axes[2] + first)};
}

/// Four from `first` on, measured from `center`. Any past the end are points.
template <class T>
COLLIDRA_INLINE quad_triangles quad_at(const triangle_queue<T>& queue, unsigned first,
                                       const dvec3& center) {
  const auto& [a, b, c] = queue.points;
  const quad_vec from = four(center);
  return {{quad_at(a, first) - from, quad_at(b, first) - from, quad_at(c, first) - from}};
}
