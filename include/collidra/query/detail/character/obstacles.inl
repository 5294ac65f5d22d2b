// The walk that hands a character the leaves near a path.

template <class T>
struct obstacle_query {
  const obstacle_search<T>& search;
  slab_ray<T> line;

  COLLIDRA_INLINE explicit obstacle_query(const obstacle_search<T>& wanted) : search(wanted) {
    line.set(wanted.path.origin, wanted.path.direction, wanted.path.half_extent, 0);
  }

  COLLIDRA_INLINE T limit() const { return search.limit; }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    return line.enters(boxes, search.limit, keys);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) const {
    lanes<T> keys;
    const unsigned open = cull(triangle_boxes(leaf.triangles), keys) & leaf.used;
    return open == 0 ||
           search.take_triangles(search.taker, {leaf.triangles, leaf.ids, open, leaf.instance});
  }
};

template <class Source, class T>
bool find_obstacles(tag /*backend*/, const Source source, const obstacle_search<T>& search) {
  prefetch_path(source, search.path, search.limit);
  obstacle_query<T> query(search);
  return walk_path(source, with_near_misses(search.path), query);
}
