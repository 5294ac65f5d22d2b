// Each walk goes over the scene's tree, and on through every mesh that it reaches.

template <class Source, class Query>
COLLIDRA_INLINE bool walk_by(any_order /*how*/, const Source& source, Query& query) {
  return walk_any_order(source, query);
}

template <class Source, class Query>
COLLIDRA_INLINE bool walk_by(nearest_first /*how*/, const Source& source, Query& query) {
  return walk_nearest_first(source, query);
}

template <class Source, class T, class Query>
COLLIDRA_INLINE bool walk_by(const bounds<T>& box, const Source& source, Query& query) {
  return walk_region(source, box, query);
}

template <class Source, class T, class Query>
COLLIDRA_INLINE bool walk_by(const swept_box<T>& path, const Source& source, Query& query) {
  return walk_path(source, path, query);
}

/// The walk `How`, which also culls by slabs.
template <class How, class T>
struct by_slabs {
  const How& how;
  const bounds<T>& place;
};

template <class How, class T, class Source, class Query>
COLLIDRA_INLINE bool walk_by(const by_slabs<How, T>& walk, const Source& source, Query& query) {
  return walk_by(walk.how, with_slabs(tag{}, source, walk.place), query);
}

/// Takes a query into the members, and tells it whose leaves it gets.
template <class T, class How, class Query>
struct mesh_member_query {
  const How& how;
  Query& query;
  std::uint32_t layers, instance;

  template <class Own = Query, class = std::enable_if_t<has_limit<Own>>>
  COLLIDRA_INLINE T limit() const {
    return query.limit();
  }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    return query.cull(boxes, keys);
  }

  // One copy serves trees and height fields, which saves much compiling.
  COLLIDRA_NOINLINE bool visit(const leaf_view<T>& leaf) {
    return query.visit(leaf_view<T>{leaf.triangles, leaf.ids, leaf.used, instance});
  }

  COLLIDRA_INLINE bool visit_member(const scene_member<T>& member) {
    if ((member.layers & layers) == 0 || member.kind == member_kind::convex) return true;
    instance = member.id;
    return member.kind == member_kind::tree ? enter(member.tree) : enter(placed_field(member));
  }

  template <class Source>
  COLLIDRA_NOINLINE bool enter(const Source& source) {
    return walk_by(how, source, *this);
  }
};

template <class T, class How, class Query>
COLLIDRA_INLINE bool walk_meshes(const How& how, const scene_meshes<T>& source, Query& query) {
  mesh_member_query<T, How, Query> members{how, query, source.layers, 0};
  return source.members.mesh_count == 0 || walk_by(how, source.members, members);
}

template <class T, class Query>
COLLIDRA_INLINE bool walk_any_order(const scene_meshes<T>& source, Query& query) {
  return walk_meshes(any_order{}, source, query);
}

template <class T, class Query>
COLLIDRA_INLINE bool walk_region(const scene_meshes<T>& source, const bounds<T>& box,
                                 Query& query) {
  return walk_meshes(box, source, query);
}

template <class T, class Query>
COLLIDRA_INLINE bool walk_path(const scene_meshes<T>& source, const swept_box<T>& path,
                               Query& query) {
  return walk_meshes(path, source, query);
}

template <class T>
struct scene_slab_source : scene_meshes<T> {
  const bounds<T>& place;
};

template <class T>
COLLIDRA_INLINE scene_slab_source<T> with_slabs(tag /*backend*/, const scene_meshes<T>& source,
                                                const bounds<T>& place) {
  return {source, place};
}

template <class T, class Query>
COLLIDRA_INLINE bool walk_nearest_first(const scene_slab_source<T>& source, Query& query) {
  return walk_meshes(by_slabs<nearest_first, T>{{}, source.place}, source, query);
}

template <class T, class Query>
COLLIDRA_INLINE bool walk_region(const scene_slab_source<T>& source, const bounds<T>& box,
                                 Query& query) {
  return walk_meshes(by_slabs<bounds<T>, T>{box, source.place}, source, query);
}
