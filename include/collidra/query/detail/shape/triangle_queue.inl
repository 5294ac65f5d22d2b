// Fills a `triangle_queue` by leaves, and reads it by quads.

template <class T, unsigned Capacity>
COLLIDRA_INLINE void enqueue(const leaf_view<T>& leaf, unsigned wanted,
                             triangle_queue<T, Capacity>& queue) {
  const std::size_t first = queue.size;
  const std::uint32_t* const end = append_lanes(leaf.ids, wanted, queue.ids + first);
  for (std::size_t lane = 0; lane < tree_width; ++lane)
    queue.instances[first + lane] = leaf.instance;
  append_columns(leaf.triangles.points, wanted, queue.points, first);
  queue.size = static_cast<unsigned>(end - queue.ids);
}

/// Empties it, and returns how many triangles can still be read until it is next added to.
template <class T, unsigned Capacity>
COLLIDRA_INLINE unsigned take_all(triangle_queue<T, Capacity>& queue) {
  for (auto& corner : queue.points) {
    for (T* row : corner) four_of<T>::all(0).store(row + queue.size);
  }
  return std::exchange(queue.size, 0U);
}

template <class T, std::size_t Length>
COLLIDRA_INLINE void take_eight(T (&axes)[3][Length], unsigned count, T (&out)[3][8]) {
  splat<T>(0).store(axes[0] + count);
  splat<T>(0).store(axes[1] + count);
  splat<T>(0).store(axes[2] + count);
  store(vec8<T>{lanes<T>::load(axes[0]), lanes<T>::load(axes[1]), lanes<T>::load(axes[2])}, out);
}

/// Empties one that has from one to eight triangles, of no scene. The leaf is good until the queue
/// is next added to.
template <class T>
COLLIDRA_INLINE leaf_view<T> take_as_leaf(triangle_queue<T, 2 * tree_width>& queue,
                                          triangles8<T>& scratch) {
  const unsigned count = std::exchange(queue.size, 0U);
  take_eight(queue.points[0], count, scratch.points[0]);
  take_eight(queue.points[1], count, scratch.points[1]);
  take_eight(queue.points[2], count, scratch.points[2]);
  return {scratch, queue.ids, (1U << count) - 1};
}

template <class T, std::size_t Length>
COLLIDRA_INLINE quad_vec quad_at(const T (&axes)[3][Length], unsigned first) {
  return {load_quad(axes[0] + first), load_quad(axes[1] + first), load_quad(axes[2] + first)};
}

/// Four from `first` on, measured from `center`. Any past the end are points.
template <class T, unsigned Capacity>
COLLIDRA_INLINE quad_triangles quad_at(const triangle_queue<T, Capacity>& queue, unsigned first,
                                       const dvec3& center) {
  const auto& [a, b, c] = queue.points;
  const quad_vec from = four(center);
  return {{quad_at(a, first) - from, quad_at(b, first) - from, quad_at(c, first) - from}};
}

template <class T>
COLLIDRA_INLINE quad pick_in_row(const T* row, const std::uint32_t* places) {
  const T values[] = {row[places[0]], row[places[1]], row[places[2]], row[places[3]]};
  return load_quad(values);
}

template <class T, std::size_t Length>
COLLIDRA_INLINE quad_vec pick_places(const T (&axes)[3][Length], const std::uint32_t* places) {
  return {pick_in_row(axes[0], places), pick_in_row(axes[1], places), pick_in_row(axes[2], places)};
}

/// Any four, in the world's frame.
template <class T, unsigned Capacity>
COLLIDRA_INLINE quad_triangles triangles_at(const triangle_queue<T, Capacity>& queue,
                                            const std::uint32_t* places) {
  quad_triangles picked;
  picked.points[0] = pick_places(queue.points[0], places);
  picked.points[1] = pick_places(queue.points[1], places);
  picked.points[2] = pick_places(queue.points[2], places);
  return picked;
}
