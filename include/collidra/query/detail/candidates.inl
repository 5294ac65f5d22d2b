// Broad-phase overlap queries: the triangles whose bounding boxes touch a box.

template <class T, class Region, class Take>
struct candidate_query {
  Region area;
  Take& take;

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return area.touches(boxes);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    for (unsigned found = area.touches(triangle_boxes(leaf.triangles)) & leaf.used; found != 0;) {
      if (!take(leaf, take_lowest_bit(found))) return false;
    }
    return true;
  }
};

/// Calls `take(leaf, lane)` for each. Returns false as soon as `take` does.
template <class Source, class T, class Take>
bool find_candidates(tag /*backend*/, const Source source, const bounds<T>& box, Take& take) {
  candidate_query<T, region<T>, Take> query{region<T>(box), take};
  return walk_any_order(source, query);
}

/// Buffers the ids of many leaves before reporting them, since a short loop of varying length at
/// each leaf would defeat branch prediction.
template <class T, class Take>
struct id_query {
  static constexpr int flush_threshold = 120;

  region<T> box;
  Take& take;
  std::uint32_t* const first;
  std::uint32_t* last;

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return box.touches(boxes);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    last = append_lanes(leaf.ids, box.touches(leaf), last);
    return last - first <= flush_threshold || flush();
  }

  COLLIDRA_INLINE bool operator()(const std::uint32_t* ids, unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      if (!take(ids[i])) return false;
    }
    return true;
  }

  COLLIDRA_INLINE bool flush() {
    return (*this)(first, static_cast<unsigned>(std::exchange(last, first) - first));
  }
};

/// Calls `take(id)` for each, until it returns false.
template <class Source, class T, class Take>
void find_candidate_ids(tag /*backend*/, const Source source, const bounds<T>& box, Take take) {
  std::uint32_t ids[id_query<T, Take>::flush_threshold + tree_width];
  id_query<T, Take> query{region<T>(box), take, ids, ids};
  if (walk_region(source, box, query)) query.flush();
}
