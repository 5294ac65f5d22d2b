// A conservative test of eight triangles against a shape's bounding capsule, after their own boxes
// have passed. A box's corners reach much nearer to something round than a slanted triangle does.
// Any axis along which the two are apart rules the triangle out, and the one toward its middle
// nearly always serves. A point of the triangle that is well within the capsule proves a touch.

template <class T>
COLLIDRA_INLINE corners8<T> seen_from(const vec8<T>& point, const triangles8<T>& triangles) {
  const corners8<T> t = load(triangles);
  return {t.a - point, t.b - point, t.c - point};
}

template <class T>
COLLIDRA_INLINE lanes<T> lowest_along(const vec8<T>& axis, const corners8<T>& t) {
  return minimum(dot(axis, t.a), dot(axis, t.b), dot(axis, t.c));
}

/// A point on each triangle: up to rounding, the closest to the origin.
template <class T>
COLLIDRA_INLINE vec8<T> approximate_closest_point(const corners8<T>& t) {
  const vec8<T> first = t.b - t.a, second = t.c - t.a;
  const lanes<T> zero = splat<T>(0), one = splat<T>(1);
  const lanes<T> first_squared = dot(first, first), second_squared = dot(second, second);
  const lanes<T> both = dot(first, second), p = dot(t.a, first), q = dot(t.a, second);

  // The best point along each edge, and the squared distance there, less that of the first corner.
  const lanes<T> third_squared = (first_squared - both) + (second_squared - both);
  const lanes<T> r = (q - p) - (first_squared - both);
  const lanes<T> on_first = saturate(-p / first_squared);
  const lanes<T> on_second = saturate(-q / second_squared);
  const lanes<T> on_third = saturate(-r / third_squared);
  const lanes<T> at_first = on_first * (on_first * first_squared + (p + p));
  const lanes<T> at_second = on_second * (on_second * second_squared + (q + q));
  const lanes<T> at_third =
      on_third * (on_third * third_squared + (r + r)) + (first_squared + p + p);
  const lanes<T> is_first = at_first < at_second,
                 is_third = at_third < minimum(at_first, at_second);
  const lanes<T> edge_u = select(is_third, one - on_third, select(is_first, on_first, zero));
  const lanes<T> edge_v = select(is_third, on_third, select(is_first, zero, on_second));

  const lanes<T> rate = one / (first_squared * second_squared - both * both);
  const lanes<T> u = (both * q - second_squared * p) * rate;
  const lanes<T> v = (both * p - first_squared * q) * rate;
  const lanes<T> is_inside = (minimum(u, v) >= zero) & (u + v <= one);
  return t.a + first * select(is_inside, u, edge_u) + second * select(is_inside, v, edge_v);
}

/// The longest side of each box. A triangle's rounding errors grow with it.
template <class T>
COLLIDRA_INLINE lanes<T> sizes_of(const boxes8<T>& boxes) {
  const vec8<T> sides = load(boxes.sides[1]) - load(boxes.sides[0]);
  return maximum(sides.x, sides.y, sides.z);
}

/// Of eight triangles, those that a shape surely touches, and those that it may.
struct touch_bounds {
  unsigned sure, possible;
};

/// The members take the `sizes_of` the triangles' own boxes.
template <class T>
class capsule_cull {
public:
  /// All that `shape` passes through as it moves by `motion`.
  COLLIDRA_INLINE capsule_cull(const capsule_shape& shape, const dvec3& motion)
      : center_(convert<T>(shape.center)),
        half_axis_(convert<T>(shape.half_axis)),
        motion_(convert<T>(motion)),
        along_motion_(over_square(motion_)),
        is_sphere_(shape.is_sphere()) {
    const double reach = shape.radius + max_abs(shape.half_axis) + max_abs(motion);
    const double error = mul(reach, cull_rounding<T>) + mul(max_abs(shape.center), epsilon<T>);
    radius_ = static_cast<T>(shape.radius + error);
    inner_radius_ = static_cast<T>(shape.radius - (error + error));
    if (is_sphere_) return;
    along_core_ = over_square(half_axis_);
    across_motion_ = over_square(half_axis_ - motion_ * dot(half_axis_, along_motion_));
  }

  /// The triangles that it may touch at the start.
  COLLIDRA_INLINE unsigned may_touch(const triangles8<T>& triangles, const lanes<T>& sizes) const {
    const corners8<T> t = seen_from(splat(center_), triangles);
    if (!is_sphere_) return not_beyond(t, from_core(middle_of(t)), splat<T>(0), sizes);
    const vec8<T> axis = t.a + t.b + t.c;
    return is_within_reach(lowest_along(axis, t), axis, sizes);
  }

  /// The triangles that it may touch up to the time `until`.
  COLLIDRA_INLINE unsigned may_touch(const triangles8<T>& triangles, const lanes<T>& sizes,
                                     T until) const {
    const corners8<T> t = seen_from(splat(center_), triangles);
    const vec8<T> axis = from_swept_core(middle_of(t), until);
    const lanes<T> lead = maximum(splat<T>(0), dot(axis, splat(motion_)) * splat(until));
    return not_beyond(t, axis, lead, sizes);
  }

  /// The same by about each triangle's nearest point at that time, which also rules out most of
  /// those beside one that it then touches.
  COLLIDRA_INLINE unsigned may_touch_before(const triangles8<T>& triangles, const lanes<T>& sizes,
                                            T until) const {
    const corners8<T> t = seen_from(splat(center_), triangles);
    const vec8<T> moved = splat(motion_ * until);
    const vec8<T> from = moved + on_core(middle_of(t) - moved);
    const vec8<T> axis = approximate_closest_point<T>({t.a - from, t.b - from, t.c - from});
    return not_beyond(t, axis, maximum(splat<T>(0), dot(axis, moved)), sizes);
  }

  /// The triangles with a corner, or their middle, well within it at the start.
  COLLIDRA_INLINE unsigned surely_touches(const triangles8<T>& triangles,
                                          const lanes<T>& sizes) const {
    const corners8<T> t = seen_from(splat(center_), triangles);
    const lanes<T> at_corners =
        minimum(squared_from_core(t.a), squared_from_core(t.b), squared_from_core(t.c));
    return is_well_within(minimum(at_corners, squared_from_core(middle_of(t))), sizes);
  }

  /// Both tests at the start again, by about each triangle's nearest point. Few stay in doubt.
  COLLIDRA_NOINLINE touch_bounds settle(const triangles8<T>& triangles) const {
    const lanes<T> sizes = sizes_of(triangle_boxes(triangles));
    const corners8<T> t = seen_from(splat(center_), triangles);
    const vec8<T> from = on_core(middle_of(t));
    const vec8<T> axis =
        from_core(from + approximate_closest_point<T>({t.a - from, t.b - from, t.c - from}));
    return {is_well_within(dot(axis, axis), sizes), not_beyond(t, axis, splat<T>(0), sizes)};
  }

private:
  /// A dot product with this is a projection, in lengths of `v`.
  static COLLIDRA_INLINE vec3<T> over_square(const vec3<T>& v) {
    return v * (1 / (dot(v, v) + smallest_normal<T>));
  }

  static COLLIDRA_INLINE vec8<T> middle_of(const corners8<T>& t) {
    return (t.a + t.b + t.c) * splat(T(1) / 3);
  }

  /// Even where the products overflow, this and the next give a point that the core passes.
  static COLLIDRA_INLINE lanes<T> within_core(const lanes<T>& along) {
    return minimum(maximum(splat<T>(-1), along), splat<T>(1));
  }

  static COLLIDRA_INLINE lanes<T> within_path(const lanes<T>& time, T until) {
    return minimum(maximum(splat<T>(0), time), splat(until));
  }

  /// The nearest point of the capsule's axis, its core.
  COLLIDRA_INLINE vec8<T> on_core(const vec8<T>& point) const {
    return splat(half_axis_) * within_core(dot(point, splat(along_core_)));
  }

  COLLIDRA_INLINE vec8<T> from_core(const vec8<T>& point) const { return point - on_core(point); }

  /// The offset from the parallelogram that the core sweeps, clamped to one side and then the
  /// other. The three projections do not wait for each other.
  COLLIDRA_INLINE vec8<T> from_swept_core(const vec8<T>& point, T until) const {
    const lanes<T> on_path = dot(point, splat(along_motion_));
    if (is_sphere_) return point - splat(motion_) * within_path(on_path, until);
    const lanes<T> guess = within_core(dot(point, splat(across_motion_)));
    const lanes<T> time =
        within_path(on_path - guess * splat(dot(half_axis_, along_motion_)), until);
    const lanes<T> along =
        within_core(dot(point, splat(along_core_)) - time * splat(dot(motion_, along_core_)));
    return point - splat(motion_) * time - splat(half_axis_) * along;
  }

  COLLIDRA_INLINE lanes<T> squared_from_core(const vec8<T>& point) const {
    const vec8<T> offset = is_sphere_ ? point : from_core(point);
    return dot(offset, offset);
  }

  /// The triangles that `axis` does not part from the shape, once that has moved `lead` along it.
  COLLIDRA_INLINE unsigned not_beyond(const corners8<T>& t, const vec8<T>& axis,
                                      const lanes<T>& lead, const lanes<T>& sizes) const {
    const lanes<T> front = lead + abs(dot(axis, splat(half_axis_)));
    return is_within_reach(lowest_along(axis, t) - front, axis, sizes);
  }

  /// `gap` is in lengths of `axis`. Where the squares overflow or underflow, the triangle stays.
  COLLIDRA_INLINE unsigned is_within_reach(const lanes<T>& gap, const vec8<T>& axis,
                                           const lanes<T>& sizes) const {
    const lanes<T> reach = splat(radius_) + sizes * splat(cull_rounding<T>);
    const lanes<T> tiny = splat(smallest_normal<T>);
    return ~bits(gap * abs(gap) > (reach * reach + tiny) * (dot(axis, axis) + tiny) + tiny);
  }

  /// For the squared distance from the core to a point of each triangle. Such a point takes twice
  /// as many roundings as a gap.
  COLLIDRA_INLINE unsigned is_well_within(const lanes<T>& squared, const lanes<T>& sizes) const {
    const lanes<T> reach = splat(inner_radius_) - sizes * splat(2 * cull_rounding<T>);
    return bits(squared + splat(4 * smallest_normal<T>) < reach * abs(reach));
  }

  vec3<T> center_, half_axis_, motion_;
  vec3<T> along_motion_, along_core_ = {}, across_motion_ = {};  ///< Each `over_square`.
  T radius_, inner_radius_;
  bool is_sphere_;
};
