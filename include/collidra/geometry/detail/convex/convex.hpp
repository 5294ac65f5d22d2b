// Any convex shape behind one type, so that GJK and EPA are compiled once, and its support mapping
// (van den Bergen, "Collision Detection in Interactive 3D Environments", 2004, 4.3.4).
#pragma once

#include <cstdint>
#include <type_traits>

#include "../../../simd/detail/triples.hpp"
#include "../bounds.hpp"
#include "shapes.hpp"
#include "support_vertex.hpp"

namespace collidra::detail {

/// Each has a form in its own axes, within `half` of the origin.
enum class convex_kind : std::uint8_t {
  segment,   ///< From (0, -1, 0) to (0, 1, 0). With a radius, it is a sphere or a capsule.
  triangle,  ///< With its corners at the ends of the three axes.
  box,
  cylinder,  ///< Along y.
  cone,      ///< With its tip toward +y.
  hull,
  /// A sphere or a capsule along y, for `axes` that make it an ellipsoid, or one drawn out.
  ellipsoid,
};

/// Everything within `radius` of a core, which is `center + axes * x` for each `x` of its kind's
/// form. Scenes store it, so it is one type for every instruction set.
struct convex {
  dvec3 center;
  matrix3<double> axes;
  dvec3 half;
  double radius;
  const hull_view* hull;
  convex_kind kind;
  /// Whether `axes` is a rotation. Otherwise it may scale and shear, and a hull's may mirror.
  bool is_rigid;
  /// Whether the host works in `float`, so that a search may stop sooner on a curved side.
  bool is_coarse = false;

  COLLIDRA_INLINE bool is_valid() const {
    // A sum is finite only if all its terms are.
    const dvec3 sum = (center + half) + (axes.x + axes.y + axes.z);
    return is_finite((sum.x + sum.y) + (sum.z + radius)) &&
           minimum(minimum(half.x, half.y), minimum(half.z, radius)) >= 0 &&
           (kind != convex_kind::hull || hull != nullptr);
  }

  COLLIDRA_PER_ISA bool is_point() const {
    return kind == convex_kind::segment && axes.y == dvec3{0, 0, 0};
  }
  COLLIDRA_PER_ISA bool is_curved() const {
    return kind == convex_kind::cylinder || kind == convex_kind::cone ||
           kind == convex_kind::ellipsoid;
  }

  /// Whether its axes are farther from right angles than rounding explains.
  COLLIDRA_PER_ISA bool is_sheared() const {
    const dvec3 x = normalized(axes.x), y = normalized(axes.y), z = normalized(axes.z);
    return max_abs(dvec3{dot(x, y), dot(y, z), dot(z, x)}) > 0x1p-49;
  }

  /// About the largest radius of a curved core, in the world.
  COLLIDRA_INLINE double curved_radius() const {
    if (!is_curved()) return 0;
    return is_rigid ? half.x : mul(half.x, maximum(max_abs(axes.x), max_abs(axes.z)));
  }

  /// Both are in its own axes.
  COLLIDRA_INLINE dvec3 local_support(const dvec3& direction) const {
    const auto toward = [](double component, double size) { return component < 0 ? -size : size; };
    if (kind == convex_kind::hull) return hull->points[support_vertex(*hull, direction)];
    if (kind == convex_kind::triangle) {
      const int corner = max_axis(direction);
      return {double(corner == 0), double(corner == 1), double(corner == 2)};
    }
    if (!is_curved()) {
      return {toward(direction.x, half.x), toward(direction.y, half.y),
              toward(direction.z, half.z)};
    }
    if (kind == convex_kind::ellipsoid)
      return normalized(direction) * half.x + dvec3{0, toward(direction.y, half.y - half.x), 0};
    dvec3 rim = normalized(dvec3{direction.x, 0, direction.z}) * half.x;
    rim.y = kind == convex_kind::cone ? -half.y : toward(direction.y, half.y);
    const dvec3 tip{0, half.y, 0};
    return kind == convex_kind::cone && dot(direction, tip) > dot(direction, rim) ? tip : rim;
  }

  /// The core's farthest point along `direction`, measured from the centre.
  COLLIDRA_INLINE dvec3 support(const dvec3& direction) const {
    return times(axes, local_support(transposed_times(axes, direction)));
  }

  COLLIDRA_PER_ISA COLLIDRA_NOINLINE double support_distance(const dvec3& direction) const {
    return dot(direction, support(direction)) + mul(radius, length(direction));
  }

  /// How far it extends from its centre along each axis, at most.
  COLLIDRA_INLINE dvec3 reach() const {
    return times(abs(axes), half) + dvec3{radius, radius, radius};
  }

  COLLIDRA_PER_ISA capsule_shape bounding_capsule() const {
    if (kind == convex_kind::segment) return {center, axes.y, radius};
    if (is_curved() && is_rigid) return {center, axes.y * half.y, half.x};
    if (kind == convex_kind::hull && is_rigid) return {center, {0, 0, 0}, hull->radius};
    return {center, {0, 0, 0}, length(is_rigid ? half : reach())};
  }

  COLLIDRA_PER_ISA int face_count() const { return static_cast<int>(hull->facet_count); }
  /// Of a hull, measured from the centre.
  COLLIDRA_PER_ISA half_space face(int number) const {
    const hull_facet& facet = hull->facets[number];
    const dvec3 normal = world_normal(facet.normal);
    return {normal, dot(normal, times(axes, hull->points[facet.point]))};
  }

  /// The unit normal in the world of a face that has the unit normal `local` in its own axes.
  COLLIDRA_PER_ISA dvec3 world_normal(const dvec3& local) const {
    if (is_rigid) return times(axes, local);
    const matrix3<double> cofactors{cross(axes.y, axes.z), cross(axes.z, axes.x),
                                    cross(axes.x, axes.y)};
    const dvec3 normal = normalized(times(cofactors, local));
    return determinant(axes) < 0 ? -normal : normal;
  }
};

inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE const convex& as_convex(const convex& shape) { return shape; }

COLLIDRA_INLINE convex as_convex(const capsule_shape& shape) {
  const matrix3<double> axes{{0, 0, 0}, shape.half_axis, {0, 0, 0}};
  return {shape.center, axes, {0, 1, 0}, shape.radius, nullptr, convex_kind::segment, false};
}

COLLIDRA_INLINE convex as_convex(const box_shape& shape) {
  return {shape.center, shape.axes, shape.half_extents, 0, nullptr, convex_kind::box, true};
}

/// The corners are measured from `center`, which need not be near them.
COLLIDRA_INLINE convex as_convex(const corners<double>& triangle, const dvec3& center) {
  const matrix3<double> axes{triangle.a, triangle.b, triangle.c};
  return {center, axes, {1, 1, 1}, 0, nullptr, convex_kind::triangle, false};
}

COLLIDRA_INLINE convex as_convex(const corners<double>& triangle) {
  return as_convex({{0, 0, 0}, triangle.b - triangle.a, triangle.c - triangle.a}, triangle.a);
}

/// A unit vector at right angles to a unit vector. The choice jumps only far from the world's axes
/// and their diagonals, where shapes tend to rest.
inline dvec3 perpendicular_to(const dvec3& v) {
  return normalized(abs(v.z) < 0.8 ? dvec3{v.y, -v.x, 0} : dvec3{v.z, 0, -v.x});
}

/// A cylinder or a cone along the axis from `from` to `to`. Without an axis it is not valid.
template <class Scalar>
convex solid_of_revolution(convex_kind kind, const dvec3& from, const dvec3& to, Scalar radius) {
  const dvec3 half_axis = (to - from) * 0.5;
  const double half_height = length(half_axis);
  const dvec3 up = half_axis / half_height, side = perpendicular_to(up);
  const matrix3<double> axes{side, up, cross(side, up)};
  return {(from + to) * 0.5,
          axes,
          {radius, half_height, radius},
          0,
          nullptr,
          kind,
          true,
          std::is_same_v<Scalar, float>};
}

template <class Vec, class Shape>
constexpr void require_shape_scalar() {
  static_assert(std::is_same_v<scalar_t<shape_vector_t<Shape>>, scalar_t<Vec>>,
                "all vectors of a query must have the same scalar type");
}

/// A host's shape, in a query whose other vectors are `Vec`s.
template <class Vec = void, class Shape>
COLLIDRA_INLINE convex convex_of(const Shape& shape) {
  using own = shape_vector_t<Shape>;
  if constexpr (!std::is_void_v<Vec>) require_shape_scalar<Vec, Shape>();
  if constexpr (std::is_same_v<decltype(shape_traits<Shape>::convert(shape)), convex>) {
    return shape_traits<Shape>::convert(shape);  // Made in place, as a copy would stall.
  } else if constexpr (std::is_same_v<Shape, box<own>>) {
    return as_convex(box_shape{widen(from_host(shape.center)), widen(from_host(shape.half_extents)),
                               shape_axes(shape.rotation)});
  } else {
    return as_convex(shape_traits<Shape>::convert(shape));
  }
}

template <class Vec>
struct shape_traits<cylinder<Vec>> {
  using vector_type = Vec;
  static convex convert(const cylinder<Vec>& shape) {
    return solid_of_revolution(convex_kind::cylinder, widen(from_host(shape.a)),
                               widen(from_host(shape.b)), shape.radius);
  }
};

template <class Vec>
struct shape_traits<cone<Vec>> {
  using vector_type = Vec;
  static convex convert(const cone<Vec>& shape) {
    return solid_of_revolution(convex_kind::cone, widen(from_host(shape.base)),
                               widen(from_host(shape.tip)), shape.radius);
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
