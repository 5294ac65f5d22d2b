// The shapes that can move: a capsule, which may be a sphere, and a box.
#pragma once

#include "../../../geometry/detail/convex/shapes.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The end with the coarser coordinate is rounded first and the other follows it. Rounding each
/// alone would let a capsule's length drift from move to move.
template <class T>
capsule<vec3<T>> moved_by(const capsule<vec3<T>>& shape, const dvec3& offset) {
  capsule<vec3<T>> moved = shape;
  const auto move = [](T& a, T& b, double by) {
    const bool a_leads = abs(a + by) >= abs(b + by);
    const double leader = a_leads ? a : b, follower = a_leads ? b : a;
    const T led = fp_barrier(static_cast<T>(leader + by));
    const T followed =
        fp_barrier(static_cast<T>(led == leader ? follower : led + (follower - leader)));
    a = a_leads ? led : followed;
    b = a_leads ? followed : led;
  };
  move(moved.a.x, moved.b.x, offset.x);
  move(moved.a.y, moved.b.y, offset.y);
  move(moved.a.z, moved.b.z, offset.z);
  return moved;
}

template <class T>
box<vec3<T>> moved_by(const box<vec3<T>>& shape, const dvec3& offset) {
  return {convert<T>(widen(shape.center) + offset), shape.half_extents, shape.rotation};
}

template <class Shape>
auto kernel_shape(const Shape& shape) {
  return shape_traits<Shape>::convert(shape);
}

/// `solid`, at the place of `shape`.
template <class T>
capsule_shape placed_like(const capsule_shape& solid, const capsule<vec3<T>>& shape) {
  const dvec3 a = widen(shape.a), b = widen(shape.b);
  return {(a + b) * 0.5, (b - a) * 0.5, solid.radius};
}

template <class T>
box_shape placed_like(const box_shape& solid, const box<vec3<T>>& shape) {
  return {widen(shape.center), solid.half_extents, solid.axes};
}

/// The radius of the largest sphere within.
inline double inner_radius(const capsule_shape& shape) { return shape.radius; }
inline double inner_radius(const box_shape& shape) {
  return minimum(minimum(shape.half_extents.x, shape.half_extents.y), shape.half_extents.z);
}

/// No point moves by more than `by`, which may be negative.
inline capsule_shape grown(const capsule_shape& shape, double by) { return widened(shape, by); }
inline box_shape grown(const box_shape& shape, double by) {
  const double side = mul(by, 0.577);  // Just under 1 / sqrt(3).
  return {shape.center, shape.half_extents + dvec3{side, side, side}, shape.axes};
}

/// A capsule's or a box's form in our own vectors, and back.
template <class Vec>
capsule<vec3<scalar_t<Vec>>> own_shape(const capsule<Vec>& shape) {
  return {from_host(shape.a), from_host(shape.b), shape.radius};
}
template <class Vec>
capsule<vec3<scalar_t<Vec>>> own_shape(const sphere<Vec>& shape) {
  return {from_host(shape.center), from_host(shape.center), shape.radius};
}
template <class Vec>
box<vec3<scalar_t<Vec>>> own_shape(const box<Vec>& shape) {
  return {from_host(shape.center), from_host(shape.half_extents), shape.rotation};
}

template <class Shape>
struct host_shape {};
template <class Vec>
struct host_shape<capsule<Vec>> {
  using given_vector = Vec;
  using vector_type = vector_t<Vec>;
  using type = capsule<vector_t<Vec>>;
  static type from(const capsule<vec3<scalar_t<Vec>>>& own) {
    return {to_host<Vec>(own.a), to_host<Vec>(own.b), own.radius};
  }
};
template <class Vec>
struct host_shape<sphere<Vec>> {
  using given_vector = Vec;
  using vector_type = vector_t<Vec>;
  using type = sphere<vector_t<Vec>>;
  static type from(const capsule<vec3<scalar_t<Vec>>>& own) {
    return {to_host<Vec>(own.a), own.radius};
  }
};
template <class Vec>
struct host_shape<box<Vec>> {
  using given_vector = Vec;
  using vector_type = vector_t<Vec>;
  using type = box<vector_t<Vec>>;
  static type from(const box<vec3<scalar_t<Vec>>>& own) {
    return {to_host<Vec>(own.center), to_host<Vec>(own.half_extents), own.rotation};
  }
};

/// The point by which a displacement is measured.
template <class T>
dvec3 anchor_of(const capsule<vec3<T>>& shape) {
  return widen(shape.a);
}
template <class T>
dvec3 anchor_of(const box<vec3<T>>& shape) {
  return widen(shape.center);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
