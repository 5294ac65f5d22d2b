// The oriented slabs of a placed tree, for a query that stands still. Boxes are still culled in the
// world, but slabs in the tree's own space.

/// A box of the world, in a tree's own space.
template <class T>
struct local_box {
  bounds<T> box;
  T squared_scale;  ///< The placement multiplies no squared distance by less.
};

/// False if the transform is too extreme to bound its rounding.
template <class T>
COLLIDRA_NOINLINE bool to_local_box(const placed_source<tree_source<T>>& source,
                                    const bounds<T>& box, local_box<T>& local) {
  const swept_box<T> in_world{(box.lo + box.hi) / 2, {1, 0, 0}, (box.hi - box.lo) / 2};
  swept_box<T> own;
  if (!to_local_path(source.place, largest_coordinate(unplaced(source)), in_world, own))
    return false;
  // Gershgorin's bound on the least eigenvalue of the axes' dot products. It is tight unless the
  // transform shears.
  const auto& [x, y, z] = source.place.axes;
  const vec3<T> squares{dot(x, x), dot(y, y), dot(z, z)};
  const vec3<T> skew = abs(vec3<T>{dot(y, z), dot(z, x), dot(x, y)});
  const T least = minimum(minimum(squares.x - skew.y - skew.z, squares.y - skew.z - skew.x),
                          squares.z - skew.x - skew.y);
  local = {{own.origin - own.half_extent, own.origin + own.half_extent},
           maximum(least - max_abs(squares) * (16 * epsilon<T>), T{0})};
  return true;
}

template <class T>
struct placed_slab_source : placed_source<tree_source<T>> {
  local_box<T> local;
};

template <class T>
COLLIDRA_INLINE placed_slab_source<T> with_slabs(tag /*backend*/,
                                                 const placed_source<tree_source<T>>& source,
                                                 const bounds<T>& box) {
  placed_slab_source<T> slabbed{source, {}};
  if (COLLIDRA_UNLIKELY(source.slab_table != 0) && !to_local_box(source, box, slabbed.local))
    slabbed.slab_table = 0;
  return slabbed;
}

template <class T, class Query>
COLLIDRA_INLINE unsigned open_children(const placed_slab_source<T>& source, tree_link link,
                                       Query& query, lanes<T>& keys) {
  boxes8<T> scratch;
  const unsigned open = query.cull(boxes_in(tag{}, source, link, scratch), keys);
  // Without keys, any gap rules a child out, however short it is in the world.
  const T scale = has_limit<Query> ? source.local.squared_scale : 1;
  return within_slabs(source, link, open, query, keys, source.local.box, scale);
}
