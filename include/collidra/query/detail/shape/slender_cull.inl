// A long or flat shape that lies askew fills little of its axis-aligned bounds, so most boxes
// within them are far from it. A few separating axes rule those out: the ones across both its
// length and an axis of the world or its motion, and the one through its thickness.

/// A box that holds a shape once it is widened by `radius`. Its axes may have any length.
struct rounded_box {
  box_shape core;
  double radius;
};

COLLIDRA_INLINE rounded_box enclosure_of(const capsule_shape& shape) {
  return {{shape.center, {1, 0, 0}, {shape.half_axis, {0, 0, 0}, {0, 0, 0}}}, shape.radius};
}

COLLIDRA_INLINE rounded_box enclosure_of(const box_shape& shape) { return {shape, 0}; }

COLLIDRA_INLINE rounded_box enclosure_of(const convex& shape) {
  return {{shape.center, shape.half, shape.axes}, shape.radius};
}

/// About the half sizes of a shape along its own axes.
COLLIDRA_INLINE dvec3 half_sizes(const capsule_shape& shape) {
  return {max_abs(shape.half_axis) + shape.radius, shape.radius, shape.radius};
}

COLLIDRA_INLINE dvec3 half_sizes(const box_shape& shape) { return shape.half_extents; }

COLLIDRA_INLINE dvec3 half_sizes(const convex& shape) {
  if (shape.is_rigid) return shape.half;
  const auto& [x, y, z] = shape.axes;
  return {mul(shape.half.x, max_abs(x)) + shape.radius,
          mul(shape.half.y, max_abs(y)) + shape.radius,
          mul(shape.half.z, max_abs(z)) + shape.radius};
}

template <class T>
class slender_cull {
public:
  /// `reach` is the half size of the shape's axis-aligned bounds.
  template <class Shape>
  COLLIDRA_INLINE slender_cull(const Shape& shape, const dvec3& reach, const dvec3& motion) {
    // A cube's bounds have up to five times its volume. Below this, the test saves too little.
    constexpr double least_waste = 16;
    const dvec3 own = half_sizes(shape);
    is_slender_ = reach.x * reach.y * reach.z > least_waste * own.x * own.y * own.z;
    if (COLLIDRA_UNLIKELY(is_slender_)) set(enclosure_of(shape), own, motion);
  }

  COLLIDRA_INLINE bool is_in_use() const { return is_slender_; }

  /// The boxes in `open` that it may come within `margin` of, up to the time `until`.
  COLLIDRA_INLINE unsigned among(unsigned open, const boxes8<T>& boxes, double margin,
                                 T until) const {
    return COLLIDRA_UNLIKELY(is_slender_) ? open & may_touch(boxes, margin, until) : open;
  }

  /// The same at rest, for `walk_nearest_first`: the keys of the other boxes become infinite.
  COLLIDRA_INLINE lanes<T> raise_keys(const lanes<T>& keys, const boxes8<T>& boxes,
                                      double margin) const {
    if (!COLLIDRA_UNLIKELY(is_slender_)) return keys;
    T raised[8];
    keys.store(raised);
    for (unsigned apart = ~may_touch(boxes, margin, 0) & 0xFF; apart != 0;)
      raised[take_lowest_bit(apart)] = infinity<T>;
    return lanes<T>::load(raised);
  }

private:
  COLLIDRA_NOINLINE void set(const rounded_box& shape, const dvec3& own, const dvec3& motion) {
    const box_shape& core = shape.core;
    const dvec3 along = normalized(core.axis(max_axis(own)));
    const int thinnest = max_axis(-own);
    const dvec3 axes[] = {cross(along, dvec3{1, 0, 0}), cross(along, dvec3{0, 1, 0}),
                          cross(along, dvec3{0, 0, 1}), cross(along, motion),
                          cross(normalized(core.axis((thinnest + 1) % 3)),
                                normalized(core.axis((thinnest + 2) % 3)))};
    for (int i = 0; i < 5; ++i) {
      const dvec3 axis = normalized(axes[i]);
      slabs_[i] = {axis, core.support_distance(axis) + shape.radius, motion};
    }
    center_ = convert<T>(core.center);
    error_ = slab_error<T>(core.center, max_abs(core.reach()) + shape.radius, motion);
  }

  COLLIDRA_NOINLINE unsigned may_touch(const boxes8<T>& boxes, double within, T until) const {
    if (within > largest<T>) return 0xFF;
    const auto margin = static_cast<T>(within);
    const vec8<T> center = splat(center_);
    const vec8<T> lo = load(boxes.sides[0]) - center, hi = load(boxes.sides[1]) - center;
    const vec8<T> middle = (lo + hi) * splat(T(0.5)), half = hi - middle;
    const lanes<T> size = max_abs(middle) + max_abs(half) + splat(margin);
    const lanes<T> slack = splat(error_ + margin) + size * splat(cull_rounding<T>);
    lanes<T> entry = splat<T>(0), exit = splat(until);
    for (const moving_slab<T>& one : slabs_) {
      const lanes<T> at = dot(splat(one.axis), middle);
      one.clip(at, at, dot(splat(abs(one.axis)), half) + slack, entry, exit);
    }
    return ~bits(entry > exit);
  }

  bool is_slender_;
  vec3<T> center_;
  T error_;
  moving_slab<T> slabs_[5];
};
