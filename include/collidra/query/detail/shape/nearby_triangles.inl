// Fills `nearby_triangles` by leaves, and scans them.

/// Takes those of a leaf whose bounds are `touching` the reach.
template <class T>
COLLIDRA_INLINE void add_nearby(const leaf_view<T>& leaf, unsigned touching,
                                nearby_triangles<T>& nearby) {
  if (!nearby.is_complete) return;
  enqueue(leaf, touching, nearby.all);
  nearby.is_complete = nearby.all.has_room_for_leaf();
}

template <class T, std::size_t Length>
COLLIDRA_INLINE vec8<T> eight_at(const T (&axes)[3][Length], unsigned first) {
  return {lanes<T>::load(axes[0] + first), lanes<T>::load(axes[1] + first),
          lanes<T>::load(axes[2] + first)};
}

/// Finds their bounds, once all have been added.
template <class T>
void finish_nearby(nearby_triangles<T>& nearby) {
  if (!nearby.is_complete) return;
  for (auto& corner : nearby.all.points) {
    for (T* row : corner) splat<T>(0).store(row + nearby.all.size);
  }
  const auto& [a, b, c] = nearby.all.points;
  for (unsigned first = 0; first < nearby.all.size; first += tree_width) {
    const vec8<T> at_a = eight_at(a, first), at_b = eight_at(b, first), at_c = eight_at(c, first);
    auto& [lo, hi] = nearby.boxes[first / tree_width].sides;
    store(minimum(at_a, at_b, at_c), lo);
    store(maximum(at_a, at_b, at_c), hi);
  }
}

/// Writes the places of those whose bounds the `area` touches, and returns how many there are.
template <class T, class Area>
COLLIDRA_INLINE unsigned scan_nearby(const nearby_triangles<T>& nearby, const Area& area,
                                     std::uint32_t (&places)[most_nearby]) {
  const unsigned size = nearby.all.size;
  std::uint32_t* end = places;
  for (unsigned first = 0; first < size; first += tree_width)
    end = append_lanes(counting_up.numbers + first, area.touches(nearby.boxes[first / tree_width]),
                       end);
  while (end != places && end[-1] >= size) --end;
  return static_cast<unsigned>(end - places);
}
