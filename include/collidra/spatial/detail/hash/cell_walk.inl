// A spatial hash's walk of a region: through its cells where they are few, else by its fallback
// tree.

template <class T, class Query>
COLLIDRA_INLINE bool walk_region(const cell_source<T>& source, const bounds<T>& box, Query& query) {
  if (source.slots == nullptr) return true;
  // A query that needs no corners can be called with the ids of triangles that touch its box.
  constexpr bool takes_ids = std::is_invocable_v<Query&, const std::uint32_t*, unsigned>;
  nearby_ids nearby, certain;
  if (!list_nearby(source, box, nearby, takes_ids ? &certain : nullptr)) {
    return walk_region(source.fallback_tree, box, query);
  }
  if constexpr (takes_ids) {
    if (!query(certain.values, certain.count)) return false;
  }

  for (unsigned first = 0; first < nearby.count; first += tree_width) {
    const std::uint32_t* const ids = nearby.values + first;
    triangles8<T> triangles;
    source.fallback_tree.reader->gather(source.fallback_tree.mesh, ids, triangles);
    const unsigned used = (1U << minimum(nearby.count - first, tree_width)) - 1;
    if (!query.visit({triangles, ids, used})) return false;
  }
  return true;
}
