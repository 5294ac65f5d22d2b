// The targets of rays and points. These cost so little that making a `convex` would take most of
// the time, so each shape keeps only what they need. Each has a `center`, `is_valid()`, and,
// measured from the centre:
//
//   ray_entry entry(line)    where the line enters it
//   bool holds(point)        whether the point is within it, or on it but for rounding
#pragma once

#include "ray_convex.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The `noise` of a `minkowski_difference`, for a point that is near a shape of this size.
COLLIDRA_INLINE double point_noise(double size) { return mul(size, relative_noise / 2); }

COLLIDRA_INLINE bool is_no_longer(const dvec3& v, double limit) {
  return dot(v, v) <= mul(limit, limit);
}

/// A sum is finite only if all its terms are.
COLLIDRA_INLINE bool is_finite_sum(const dvec3& v, double more) {
  return is_finite((v.x + v.y) + (v.z + more));
}

struct solid_ball {
  dvec3 center;
  double radius;

  COLLIDRA_INLINE bool is_valid() const { return is_finite_sum(center, radius) && radius >= 0; }
  COLLIDRA_INLINE ray_entry entry(const line_range& line) const { return enter_ball(line, radius); }
  COLLIDRA_INLINE bool holds(const dvec3& point) const {
    return is_no_longer(point, radius + point_noise(radius));
  }
};

/// A capsule, which is the kind `segment`, a cylinder or a cone.
template <convex_kind Kind>
struct solid_on_axis {
  static constexpr bool is_capsule = Kind == convex_kind::segment;

  dvec3 center, half_axis;
  double radius;

  template <class Vec>
  COLLIDRA_INLINE solid_on_axis(const Vec& from, const Vec& to, double size)
      : center((widen(from_host(from)) + widen(from_host(to))) * 0.5),
        half_axis((widen(from_host(to)) - widen(from_host(from))) * 0.5),
        radius(size) {}

  COLLIDRA_INLINE bool is_valid() const {
    const double squared = dot(half_axis, half_axis);
    return is_finite_sum(center, radius + squared) && radius >= 0 && (is_capsule || squared > 0);
  }

  COLLIDRA_INLINE ray_entry entry(const line_range& line) const {
    if constexpr (is_capsule) return enter_capsule(line, half_axis, radius);
    if constexpr (Kind == convex_kind::cylinder) return enter_cylinder(line, half_axis, radius);
    return enter_solid(line, solid_of_revolution(Kind, -half_axis, half_axis, radius));
  }

  COLLIDRA_INLINE bool holds(const dvec3& point) const {
    const double size = max_abs(half_axis), noise = point_noise(size + radius);
    const double squared = maximum(dot(half_axis, half_axis), smallest_normal<double>);
    const double height = dot(point, half_axis), along = height / squared;
    if constexpr (is_capsule)
      return is_no_longer(point - half_axis * clamped(along, -1, 1), radius + noise);
    const double beyond = abs(height) - squared, slack = mul(noise, size);
    // A cone's side is moved by the noise both outward and toward its tip.
    const double width = Kind == convex_kind::cone
                             ? mul(radius, (squared - height + slack) / (2 * squared))
                             : radius;
    const dvec3 out = point - half_axis * along;
    return maximum(beyond - slack, dot(out, out) - mul(width + noise, width + noise)) <= 0;
  }
};

struct solid_box {
  dvec3 center;
  scaled_rotation turn;
  dvec3 half;  ///< Times the scale of `turn`.

  COLLIDRA_INLINE bool is_valid() const {
    return is_finite_sum(center + half, turn.axes.x.x) &&
           minimum(minimum(half.x, half.y), half.z) >= 0;
  }
  COLLIDRA_INLINE ray_entry entry(const line_range& line) const {
    return enter_box(line, turn.axes, half);
  }
  COLLIDRA_INLINE bool holds(const dvec3& point) const {
    const dvec3 beyond = abs(transposed_times(turn.axes, point)) - half;
    return maximum(maximum(beyond.x, beyond.y), beyond.z) <= point_noise(max_abs(half));
  }
};

/// A hull, or a shape that is already a `convex`.
struct solid_convex : convex {
  COLLIDRA_LAZY COLLIDRA_INLINE ray_entry entry(const line_range& line) const {
    return find_entry(line, *this);
  }

  COLLIDRA_LAZY bool holds(const dvec3& point) const {
    if (has_plane_blocks(*this)) {
      const dvec3 local = transposed_times(axes, point);
      return is_no_longer(point, mul(hull->radius, 1 + 0x1p-10)) &&
             on_active_backend([&](auto tag) { return is_behind_planes(tag, *hull, local); });
    }
    convex centered = *this;
    centered.center = {0, 0, 0};
    return shapes_overlap({centered, as_convex(capsule_shape{point, {0, 0, 0}, 0})});
  }
};

template <class Shape>
COLLIDRA_INLINE solid_convex as_solid(const Shape& shape) {
  return {convex_of(shape)};
}

template <class Vec>
COLLIDRA_INLINE solid_ball as_solid(const sphere<Vec>& shape) {
  return {widen(from_host(shape.center)), shape.radius};
}

template <class Vec>
COLLIDRA_INLINE solid_on_axis<convex_kind::segment> as_solid(const capsule<Vec>& shape) {
  return {shape.a, shape.b, shape.radius};
}

template <class Vec>
COLLIDRA_INLINE solid_on_axis<convex_kind::cylinder> as_solid(const cylinder<Vec>& shape) {
  return {shape.a, shape.b, shape.radius};
}

template <class Vec>
COLLIDRA_INLINE solid_on_axis<convex_kind::cone> as_solid(const cone<Vec>& shape) {
  return {shape.base, shape.tip, shape.radius};
}

template <class Vec>
COLLIDRA_INLINE solid_box as_solid(const box<Vec>& shape) {
  const scaled_rotation turn = scaled_axes(shape.rotation);
  return {widen(from_host(shape.center)), turn, widen(from_host(shape.half_extents)) * turn.scale};
}

/// A host's shape, in a query whose other vectors are `Vec`s.
template <class Vec, class Shape>
COLLIDRA_INLINE auto direct_solid_of(const Shape& shape) {
  require_shape_scalar<Vec, Shape>();
  return as_solid(shape);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
