// Tests against a node's oriented slabs, after those against its boxes. A query that goes by
// the triangles themselves, and not by their bounds, asks for them by `with_slabs`. A source other
// than a stored tree has none.

/// How far a box reaches from its centre along each axis, plus `pad`.
template <class T>
COLLIDRA_INLINE lanes<T> reach_along(const vec8<T>& axis, const vec3<T>& half_extent, T pad) {
  // The share of the size is for the tolerances of the narrow phases.
  return dot(vec8<T>{abs(axis.x), abs(axis.y), abs(axis.z)}, splat(half_extent)) +
         splat(pad + max_abs(half_extent) * T{0x1p-9});
}

template <class T>
COLLIDRA_INLINE lanes<T> reach_along(const vec8<T>& /*axis*/, no_extent /*point*/, T pad) {
  return splat(pad);
}

/// A box, projected on each child's axis.
template <class T>
struct slab_gaps {
  lanes<T> to_lo, to_hi;  ///< How far it can move before it enters, and before it has left.

  template <class Extent>
  COLLIDRA_INLINE slab_gaps(const slab8<T>& slab, const vec3<T>& center,
                            const Extent& half_extent) {
    const vec8<T> axis = load(slab.axis);
    const lanes<T> at = dot(axis, splat(center));
    const lanes<T> reach = reach_along(axis, half_extent, max_abs(center) * slab_rounding<T>);
    to_lo = lanes<T>::load(slab.lo) - reach - at;
    to_hi = lanes<T>::load(slab.hi) + reach - at;
  }
};

template <class T>
COLLIDRA_INLINE bool is_in_slab_range(const vec3<T>& v) {
  return max_abs(v) < T{slab_range};
}

COLLIDRA_INLINE bool is_in_slab_range(no_extent /*point*/) { return true; }

/// Raises `keys` to the times at which the path enters the slabs, and returns a bit for each child
/// that it enters by `limit`. As in `slab_ray`, a NaN arises only for one that it misses.
template <class T, class Extent>
COLLIDRA_NOINLINE unsigned cull_by_slabs(const slabs8<T>& slabs, const swept_box<T, Extent>& path,
                                         T limit, T (&keys)[8]) {
  const T speed = max_abs(path.direction);
  if (!is_in_slab_range(path.origin) || !is_in_slab_range(path.half_extent) ||
      !(speed < T{slab_range}) || (speed != 0 && speed < T{1 / slab_range})) {
    return 0xFF;
  }
  lanes<T> entry = lanes<T>::load(keys), exit = splat(limit);
  for (const slab8<T>& slab : slabs.each) {
    const slab_gaps<T> gaps(slab, path.origin, path.half_extent);
    const lanes<T> inverse = splat<T>(1) / dot(load(slab.axis), splat(path.direction));
    const lanes<T> a = gaps.to_lo * inverse, b = gaps.to_hi * inverse;
    const lanes<T> first = minimum(a, b) * splat(static_cast<T>(1 - 2 * crossing_error));
    entry = select(first > entry, first, entry);
    exit = minimum(exit, maximum(a, b) * splat(static_cast<T>(1 + 2 * crossing_error)));
  }
  entry.store(keys);
  return bits(entry <= exit);
}

/// Raises `keys` to `scale` times the squared distances from the box to the slabs, and returns a
/// bit for each that is at most `limit`.
template <class T>
COLLIDRA_NOINLINE unsigned cull_by_slabs(const slabs8<T>& slabs, const bounds<T>& box, T limit,
                                         T (&keys)[8], T scale = 1) {
  if (!is_in_slab_range(box.lo) || !is_in_slab_range(box.hi)) return 0xFF;
  const vec3<T> center = (box.lo + box.hi) / 2, half_extent = (box.hi - box.lo) / 2;
  lanes<T> squared = splat<T>(0);
  for (const slab8<T>& slab : slabs.each) {
    const slab_gaps<T> gaps(slab, center, half_extent);
    const lanes<T> apart = maximum(splat<T>(0), gaps.to_lo, -gaps.to_hi);
    squared = squared + apart * apart;
  }
  // The axes are perpendicular only to within their rounding.
  squared = squared * splat((1 - T{0x1p-15}) * scale);
  const lanes<T> before = lanes<T>::load(keys), after = select(squared > before, squared, before);
  after.store(keys);
  return bits(after <= splat(limit));
}

template <class T, class Place>
struct slab_source : tree_source<T> {
  const Place& place;
};

/// `place` is the `swept_box` along which a query's keys are times, or the `bounds` from which they
/// are squared distances. A query without `limit()` has no keys, and finds nothing outside `place`.
template <class Source, class Place, class T = typename Source::scalar_type>
COLLIDRA_INLINE decltype(auto) with_slabs(tag /*backend*/, const Source& source,
                                          const Place& place) {
  if constexpr (std::is_same_v<Source, tree_source<T>>)
    return slab_source<T, Place>{source, place};
  else
    return source;
}

template <class Query, class = void>
inline constexpr bool has_limit = false;
template <class Query>
inline constexpr bool has_limit<Query, std::void_t<decltype(std::declval<Query&>().limit())>> =
    true;

/// Of the children that are `open`, those that the node's slabs leave, if it has any.
template <class T, class Place, class Query, class... Scale>
COLLIDRA_INLINE unsigned within_slabs(const tree_source<T>& source, tree_link link, unsigned open,
                                      Query& query, lanes<T>& keys, const Place& place,
                                      Scale... scale) {
  if (COLLIDRA_UNLIKELY(has_slabs(source, link))) {
    T stored[8] = {}, limit = 0;
    if constexpr (has_limit<Query>) {
      keys.store(stored);
      limit = query.limit();
    }
    open &= cull_by_slabs(slabs_in(source, link), place, limit, stored, scale...);
    keys = lanes<T>::load(stored);
  }
  return open;
}

template <class T, class Place, class Query>
COLLIDRA_INLINE unsigned open_children(const slab_source<T, Place>& source, tree_link link,
                                       Query& query, lanes<T>& keys) {
  const unsigned open = query.cull(block_at<node<T>>(source.blocks, link).boxes, keys);
  return within_slabs(source, link, open, query, keys, source.place);
}
