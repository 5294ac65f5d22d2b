// Lower and upper bounds on the distance from a point to eight triangles, in their own scalar type.
// An approximate closest point gives both: its distance is the upper bound, and the least
// projection of the vertices onto its direction is the lower. A poor approximation only loosens the
// bounds.

/// Bounds on squared distances. An unknown bound is NaN, or for `lower` negative.
template <class T>
struct distance_range {
  lanes<T> lower, upper;
};

template <class T>
COLLIDRA_INLINE distance_range<T> distances_from(const vec8<T>& point,
                                                 const triangles8<T>& triangles) {
  const corners8<T> t = seen_from(point, triangles);
  const vec8<T> guess = approximate_closest_point(t);
  const lanes<T> tiny = splat(4 * smallest_normal<T>);
  const lanes<T> distance = square_root(dot(guess, guess) + tiny);
  // Wide enough that `upper` is also above the key of any box around that triangle.
  const lanes<T> slack =
      maximum(max_abs(t.a), max_abs(t.b), max_abs(t.c)) * splat(8 * cull_rounding<T>);
  const lanes<T> low = lowest_along(guess * (splat<T>(1) / distance), t) - slack;
  const lanes<T> high = distance + slack;
  return {low * abs(low), high * high};
}
