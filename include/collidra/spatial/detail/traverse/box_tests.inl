// AABB-AABB and ray-AABB tests, eight boxes at a time. They are conservative under rounding, and a
// box always passes if one inside it does, so the shape of the tree cannot change an answer.

/// Eight triangles in registers.
template <class T>
struct corners8 {
  vec8<T> a, b, c;
};

template <class T>
COLLIDRA_INLINE corners8<T> load(const triangles8<T>& triangles) {
  return {load(triangles.points[0]), load(triangles.points[1]), load(triangles.points[2])};
}

template <class T>
COLLIDRA_INLINE boxes8<T> triangle_boxes(const triangles8<T>& triangles) {
  const corners8<T> t = load(triangles);
  boxes8<T> boxes;
  store(minimum(t.a, t.b, t.c), boxes.sides[0]);
  store(maximum(t.a, t.b, t.c), boxes.sides[1]);
  return boxes;
}

/// A query box, for overlap tests.
template <class T>
struct region {
  vec8<T> lo, hi;

  COLLIDRA_INLINE explicit region(const bounds<T>& box) : lo(splat(box.lo)), hi(splat(box.hi)) {}

  COLLIDRA_INLINE unsigned touches(const boxes8<T>& boxes) const {
    const vec8<T> box_lo = load(boxes.sides[0]), box_hi = load(boxes.sides[1]);
    return bits(((box_lo.x <= hi.x) & (lo.x <= box_hi.x)) &
                ((box_lo.y <= hi.y) & (lo.y <= box_hi.y)) &
                ((box_lo.z <= hi.z) & (lo.z <= box_hi.z)));
  }

  COLLIDRA_INLINE unsigned contains(const boxes8<T>& boxes) const {
    const vec8<T> box_lo = load(boxes.sides[0]), box_hi = load(boxes.sides[1]);
    return bits(((lo.x <= box_lo.x) & (box_hi.x <= hi.x)) &
                ((lo.y <= box_lo.y) & (box_hi.y <= hi.y)) &
                ((lo.z <= box_lo.z) & (box_hi.z <= hi.z)));
  }

  COLLIDRA_INLINE lanes<T> squared_distances(const boxes8<T>& boxes) const {
    const vec8<T> apart =
        maximum(splat(vec3<T>{0, 0, 0}), load(boxes.sides[0]) - hi, lo - load(boxes.sides[1]));
    return dot(apart, apart);
  }

  /// The leaf's triangles whose own bounds it touches.
  COLLIDRA_INLINE unsigned touches(const leaf_view<T>& leaf) const {
    return touches(triangle_boxes(leaf.triangles)) & leaf.used;
  }
};

/// The ray `origin + t * direction`, or a box swept along it, prepared for slab tests from a
/// `t_min` that is not negative. The tests are widened as in Ize, "Robust BVH ray traversal"
/// (2013). `Storage` is `lanes<T>`, to keep each number broadcast, or `T`, where many rays share
/// the cache.
template <class T, class Storage = lanes<T>>
class slab_ray {
public:
  COLLIDRA_INLINE void set(const vec3<T>& origin, const vec3<T>& direction,
                           const vec3<T>& half_extent, T t_min) {
    t_min_ = to_storage(t_min);
    using axes = four_of<T>;
    const axes start = packed(origin), half = packed(half_extent);
    // Adding 0 turns -0 into +0, so that the reciprocal's sign agrees with `is_backward`.
    const axes step = axes::of(direction.x, direction.y, direction.z, 1) + axes::all(0);
    const axes is_backward = step < axes::all(0);
    // The padding puts a ray that lies in a face of a box strictly inside it. A NaN from zero times
    // infinity then arises only for a box that the ray misses, where any answer will do.
    const axes pad = half + (abs(start) + half) * axes::all(2 * epsilon<T>) +
                     axes::all(smallest_normal<T> / epsilon<T>);
    const axes lead = select(is_backward, axes::all(0) - pad, pad);
    store_axes(start + lead, entry_origin_);
    store_axes(start - lead, exit_origin_);
    // A component too small to invert still reaches the slab, so the entry time must stay finite.
    const axes inverse = axes::all(static_cast<T>(1 - 2 * crossing_error)) / step;
    store_axes(minimum(maximum(inverse, axes::all(-largest<T>)), axes::all(largest<T>)),
               entry_inverse_);
    store_axes(axes::all(static_cast<T>(1 + 2 * crossing_error)) / step, exit_inverse_);
    const unsigned backward = bits(is_backward);
    entry_side_[0] = (backward & 1) * side_bytes;
    entry_side_[1] = (backward >> 1 & 1) * side_bytes;
    entry_side_[2] = (backward >> 2 & 1) * side_bytes;
  }

  /// A bit for each box that the ray is in at some `t` up to `limit`, and each entry time.
  COLLIDRA_INLINE unsigned enters(const boxes8<T>& boxes, T limit, lanes<T>& times) const {
    const vec8<T> entry = times_at(planes_of(boxes, 0), entry_origin_, entry_inverse_);
    const vec8<T> exit = times_at(planes_of(boxes, side_bytes), exit_origin_, exit_inverse_);
    times = later(later(entry.x, entry.y), later(entry.z, splat(t_min_)));
    return slab_hit_mask(times, earlier(earlier(exit.x, exit.y), earlier(exit.z, splat(limit))));
  }

private:
  static constexpr std::size_t side_bytes = sizeof(boxes8<T>) / 2;

  static COLLIDRA_INLINE Storage to_storage(T value) {
    if constexpr (std::is_same_v<Storage, T>)
      return value;
    else
      return splat(value);
  }

  static COLLIDRA_INLINE void store_axes(const four_of<T>& values, Storage (&to)[3]) {
    const auto [x, y, z] = first_three(values);
    to[0] = to_storage(x);
    to[1] = to_storage(y);
    to[2] = to_storage(z);
  }

  static COLLIDRA_INLINE lanes<T> row(const boxes8<T>& boxes, std::size_t side, std::size_t axis) {
    return lanes<T>::load(
        reinterpret_cast<const T*>(reinterpret_cast<const unsigned char*>(&boxes) + side) +
        8 * axis);
  }

  COLLIDRA_INLINE vec8<T> planes_of(const boxes8<T>& boxes, std::size_t flip) const {
    return {row(boxes, entry_side_[0] ^ flip, 0), row(boxes, entry_side_[1] ^ flip, 1),
            row(boxes, entry_side_[2] ^ flip, 2)};
  }

  static COLLIDRA_INLINE vec8<T> times_at(const vec8<T>& planes, const Storage (&origin)[3],
                                          const Storage (&inverse)[3]) {
    return {(planes.x - splat(origin[0])) * splat(inverse[0]),
            (planes.y - splat(origin[1])) * splat(inverse[1]),
            (planes.z - splat(origin[2])) * splat(inverse[2])};
  }

  Storage entry_origin_[3], exit_origin_[3], entry_inverse_[3], exit_inverse_[3], t_min_;
  std::size_t entry_side_[3];  ///< The offset in bytes of the near plane of each slab.
};
