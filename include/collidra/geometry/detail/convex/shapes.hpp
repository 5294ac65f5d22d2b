// The shapes of contacts and sweeps, as kernels take them. Each has a `center`, and:
//
//   bool is_valid()                    finite, with no negative size
//   dvec3 reach()                      the half extents of an axis-aligned box around its centre
//   capsule_shape bounding_capsule()   a capsule or sphere that holds it
//   double support_distance(dir)       the most of dot(dir, x - center) over its points x
#pragma once

#include <type_traits>

#include "../../../core/mesh_view.hpp"
#include "../../../core/vec3.hpp"
#include "../../shapes.hpp"
#include "../../transform.hpp"
#include "../bounds.hpp"
#include "../predicates/exact.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A capsule, or a sphere where `half_axis` is zero.
struct capsule_shape {
  dvec3 center, half_axis;
  double radius;

  bool is_sphere() const { return half_axis == dvec3{0, 0, 0}; }
  bool is_valid() const {
    return is_finite(center) && is_finite(half_axis) && is_finite(radius) && radius >= 0;
  }
  double support_distance(const dvec3& direction) const {
    return abs(dot(direction, half_axis)) + mul(radius, length(direction));
  }
  capsule_shape bounding_capsule() const { return *this; }
  dvec3 reach() const { return abs(half_axis) + dvec3{radius, radius, radius}; }
};

COLLIDRA_INLINE capsule_shape widened(const capsule_shape& shape, double margin) {
  return {shape.center, shape.half_axis, shape.radius + margin};
}

/// A box in `T` that surely holds all that is within `margin` of a shape.
template <class T, class Shape>
COLLIDRA_INLINE bounds<T> bounds_within(const Shape& shape, double margin) {
  return bounds_around<T>(shape.center, shape.reach() + dvec3{margin, margin, margin});
}

/// The points `x` with `dot(normal, x) <= offset`.
struct half_space {
  dvec3 normal;
  double offset;
};

struct box_shape {
  dvec3 center, half_extents;
  matrix3<double> axes;

  bool is_valid() const {
    return is_finite(center) && is_finite(half_extents) && is_finite(axes) &&
           half_extents == abs(half_extents);
  }
  double support_distance(const dvec3& direction) const {
    return dot(half_extents, abs(transposed_times(axes, direction)));
  }
  dvec3 reach() const { return times(abs(axes), half_extents); }

  capsule_shape bounding_capsule() const { return {center, {0, 0, 0}, length(half_extents)}; }

  dvec3 axis(int number) const { return number == 0 ? axes.x : number == 1 ? axes.y : axes.z; }
  static int face_count() { return 6; }
  /// Measured from the centre.
  half_space face(int number) const {
    return {axis(number / 2) * (number % 2 == 0 ? 1 : -1), half_extents[number / 2]};
  }
};

/// A rotation's matrix times `scale`, which is near 1 and saves dividing by it.
struct scaled_rotation {
  matrix3<double> axes;
  double scale;
};

/// Its `scale` is the squared length of `q`, whatever that is.
COLLIDRA_INLINE scaled_rotation raw_axes(const quat<double>& q) {
  const double xx = mul(q.x, q.x), yy = mul(q.y, q.y), zz = mul(q.z, q.z), ww = mul(q.w, q.w);
  const double norm = (ww + xx) + (yy + zz);
  const double x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
  const double xy = mul(x, q.y), yz = mul(y, q.z), zx = mul(z, q.x);
  const double wx = mul(q.w, x), wy = mul(q.w, y), wz = mul(q.w, z);
  return {{{(ww + xx) - (yy + zz), xy + wz, zx - wy},
           {xy - wz, (ww + yy) - (xx + zz), yz + wx},
           {zx + wy, yz - wx, (ww + zz) - (xx + yy)}},
          norm};
}

COLLIDRA_INLINE scaled_rotation scaled_axes(quat<double> q) {
  // Rescaled in place, as a second way to make the matrix would send both through memory.
  const double size = maximum(maximum(abs(q.x), abs(q.y)), maximum(abs(q.z), abs(q.w)));
  if (COLLIDRA_UNLIKELY(!(size > 0x1p-10 && size < 0x1p10)))
    q = {q.x / size, q.y / size, q.z / size, q.w / size};
  return raw_axes(q);
}

/// `rotation_matrix` but for its last bits, in a third of the steps. Quarter turns are as exact.
COLLIDRA_INLINE matrix3<double> shape_axes(const quat<double>& q) {
  const auto [axes, scale] = scaled_axes(q);
  return {axes.x / scale, axes.y / scale, axes.z / scale};
}

/// Specialised for each shape that queries take, with its `vector_type` and a `convert` to one of
/// the types above.
template <class Shape>
struct shape_traits {};

template <class Vec>
struct shape_traits<sphere<Vec>> {
  using vector_type = Vec;
  static capsule_shape convert(const sphere<Vec>& shape) {
    return {widen(from_host(shape.center)), {0, 0, 0}, shape.radius};
  }
};

template <class Vec>
struct shape_traits<capsule<Vec>> {
  using vector_type = Vec;
  static capsule_shape convert(const capsule<Vec>& shape) {
    const dvec3 a = widen(from_host(shape.a)), b = widen(from_host(shape.b));
    return {(a + b) * 0.5, (b - a) * 0.5, shape.radius};
  }
};

template <class Vec>
struct shape_traits<box<Vec>> {
  using vector_type = Vec;
  static box_shape convert(const box<Vec>& shape) {
    return {widen(from_host(shape.center)), widen(from_host(shape.half_extents)),
            rotation_matrix(shape.rotation)};
  }
};

/// Only for a convex shape.
template <class Shape>
using convex_vector_t = typename shape_traits<Shape>::vector_type;

template <class Shape, class = void>
inline constexpr bool is_convex_shape = false;
template <class Shape>
inline constexpr bool is_convex_shape<Shape, std::void_t<convex_vector_t<Shape>>> = true;

/// As a last template parameter, these choose between the forms of a query.
template <class Target>
using if_convex = std::enable_if_t<is_convex_shape<Target>, int>;
template <class Target>
using unless_convex = std::enable_if_t<!is_convex_shape<Target>, int>;

template <class Shape>
struct checked_shape : shape_traits<Shape> {
  static_assert(is_convex_shape<Shape>,
                "the shape must be a sphere, capsule, box, cylinder, cone, posed_hull or "
                "scaled_hull; the hulls need query/hull_shape.hpp");
};

template <class Shape>
using shape_vector_t = typename checked_shape<Shape>::vector_type;

/// A shape's contact with one triangle. Moving it by `normal * depth` leaves them just touching.
struct penetration {
  dvec3 point, normal;
  double depth;
};

/// The penetration depth along a unit `normal`: how far the shape must move to clear the triangle.
template <class Shape>
double penetration_along(const Shape& shape, const corners<double>& triangle, const dvec3& normal) {
  const auto height = [&](const dvec3& corner) { return dot(normal, corner - shape.center); };
  return maximum(maximum(height(triangle.a), height(triangle.b)), height(triangle.c)) +
         shape.support_distance(-normal);
}

/// A straight motion over times 0 to 1, with its tolerances.
struct sweep_motion {
  dvec3 path;
  double least_depth;     ///< A start this deep or less is a touch, not an overlap.
  double least_approach;  ///< Closing in by this much or less over the whole path is sliding by.
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
