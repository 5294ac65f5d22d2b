// Conservative tests of eight triangles against a shape, after their own boxes have passed.

/// As `reach`, but no more than it has to be where that costs less than it saves.
template <class Shape>
COLLIDRA_INLINE dvec3 tight_reach(const Shape& shape) {
  return shape.reach();
}

COLLIDRA_LAZY inline dvec3 tight_reach(const convex& shape) {
  const quad x = triple(shape.axes.x), y = triple(shape.axes.y), z = triple(shape.axes.z);
  quad reach = four(0);
  if (shape.is_curved()) {
    reach = abs(y) * four(shape.half.y) + square_root(x * x + z * z) * four(shape.half.x);
  } else if (shape.kind == convex_kind::hull && shape.hull->stride == 1) {
    for (const dvec3& p : span<const dvec3>(shape.hull->points, shape.hull->point_count))
      reach = maximum(reach, abs(x * four(p.x) + y * four(p.y) + z * four(p.z)));
  } else {
    return shape.reach();
  }
  return vector_in(reach) + shape.reach() * relative_noise;
}

/// The space within `half` of a shape's centre along `axis`, which points along the motion.
template <class T>
struct moving_slab {
  vec3<T> axis;
  T half, slowness;

  moving_slab() = default;
  COLLIDRA_INLINE moving_slab(const dvec3& unit_axis, double half_width, const dvec3& motion) {
    const double speed = dot(unit_axis, motion);
    axis = convert<T>(unit_axis * (speed < 0 ? -1 : 1));
    half = static_cast<T>(half_width);
    slowness = 1 / static_cast<T>(abs(speed));
  }

  /// Narrows the times to those when it is within `slack` of the span from `low` to `high`.
  /// Overflow leaves a NaN, which narrows nothing.
  COLLIDRA_INLINE void clip(const lanes<T>& low, const lanes<T>& high, const lanes<T>& slack,
                            lanes<T>& entry, lanes<T>& exit) const {
    const lanes<T> reach = splat(half) + slack;
    entry = maximum(entry, (low - reach) * splat(slowness));
    exit = minimum(exit, (high + reach) * splat(slowness));
  }
};

/// The part of a slab test's error that does not depend on what is tested.
template <class T>
COLLIDRA_INLINE T slab_error(const dvec3& center, double size, const dvec3& motion) {
  return static_cast<T>(mul(size + max_abs(motion), cull_rounding<T>) +
                        mul(max_abs(center), 2 * epsilon<T>) + smallest_normal<T> / epsilon<T>);
}

/// The slab test, in the frame of an oriented box, of the triangles' bounds in that frame.
template <class T>
class box_cull {
public:
  /// All that is within `margin` of the box as it moves by `motion`.
  COLLIDRA_INLINE box_cull(const box_shape& box, double margin, const dvec3& motion)
      : center_(convert<T>(box.center)),
        error_(slab_error<T>(box.center, max_abs(box.half_extents) + margin, motion)) {
    for (int i = 0; i < 3; ++i) slabs_[i] = {box.axis(i), box.half_extents[i] + margin, motion};
  }

  /// The triangles that it may touch up to the time `until`.
  COLLIDRA_INLINE unsigned may_touch(const triangles8<T>& triangles, const lanes<T>& sizes,
                                     T until = 0) const {
    const corners8<T> t = seen_from(splat(center_), triangles);
    const lanes<T> error = error_of(sizes);
    lanes<T> entry = splat<T>(0), exit = splat(until);
    for (const moving_slab<T>& one : slabs_) {
      const vec8<T> axis = splat(one.axis);
      const lanes<T> a = dot(axis, t.a), b = dot(axis, t.b), c = dot(axis, t.c);
      one.clip(minimum(a, b, c), maximum(a, b, c), error, entry, exit);
    }
    return ~bits(entry > exit);
  }

  /// The triangles with a corner, or their middle, well within the box at its start.
  COLLIDRA_INLINE unsigned surely_touches(const triangles8<T>& triangles,
                                          const lanes<T>& sizes) const {
    const corners8<T> t = seen_from(splat(center_), triangles);
    const lanes<T> error = error_of(sizes);
    lanes<T> has_a = error <= error, has_b = has_a, has_c = has_a, has_middle = has_a;
    for (const moving_slab<T>& one : slabs_) {
      const vec8<T> axis = splat(one.axis);
      const lanes<T> a = dot(axis, t.a), b = dot(axis, t.b), c = dot(axis, t.c);
      const lanes<T> half = splat(one.half) - error;
      has_a = has_a & (abs(a) < half);
      has_b = has_b & (abs(b) < half);
      has_c = has_c & (abs(c) < half);
      has_middle = has_middle & (abs(a + b + c) * splat(T(1) / 3) < half);
    }
    return bits((has_a | has_b) | (has_c | has_middle));
  }

private:
  COLLIDRA_INLINE lanes<T> error_of(const lanes<T>& sizes) const {
    return splat(error_) + sizes * splat(cull_rounding<T>);
  }

  vec3<T> center_;
  T error_;
  moving_slab<T> slabs_[3];
};

COLLIDRA_INLINE box_shape bounding_box(const convex& shape) {
  if (shape.is_rigid) return {shape.center, shape.half, shape.axes};
  if (shape.kind != convex_kind::hull || shape.is_sheared())
    return {shape.center, shape.reach(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const auto& [x, y, z] = shape.axes;
  return {
      shape.center,
      {mul(shape.half.x, length(x)), mul(shape.half.y, length(y)), mul(shape.half.z, length(z))},
      {normalized(x), normalized(y), normalized(z)}};
}

/// Each has `box_cull`'s members.
template <class T, class Shape>
struct shape_cull;

template <class T>
struct shape_cull<T, box_shape> : box_cull<T> {
  COLLIDRA_INLINE shape_cull(const box_shape& shape, double margin, const dvec3& motion)
      : box_cull<T>(shape, margin, motion) {}
};

template <class T>
struct shape_cull<T, capsule_shape> : capsule_cull<T> {
  COLLIDRA_INLINE shape_cull(const capsule_shape& shape, double margin, const dvec3& motion)
      : capsule_cull<T>(widened(shape, margin), motion) {}
};

template <class T>
struct shape_cull<T, convex> : shape_cull<T, capsule_shape> {
  box_cull<T> box;

  COLLIDRA_INLINE shape_cull(const convex& shape, double margin, const dvec3& motion)
      : shape_cull<T, capsule_shape>(shape.bounding_capsule(), margin, motion),
        box(bounding_box(shape), margin, motion) {}

  template <class... Until>
  COLLIDRA_INLINE unsigned may_touch(const triangles8<T>& triangles, const lanes<T>& sizes,
                                     Until... until) const {
    return box.may_touch(triangles, sizes, until...) &
           capsule_cull<T>::may_touch(triangles, sizes, until...);
  }

  static COLLIDRA_INLINE unsigned surely_touches(const triangles8<T>& /*triangles*/,
                                                 const lanes<T>& /*sizes*/) {
    return 0;
  }
};
