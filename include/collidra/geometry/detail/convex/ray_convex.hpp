// Where a ray enters a solid convex shape: in closed form (Ericson, "Real-Time Collision
// Detection", 2005, 5.3), and for a hull by its planes or by GJK.
#pragma once

#include "hull_planes.hpp"
#include "ray_round.hpp"
#include "shape_cast.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Keeps the points whose products with the three `normals` are within `half` of zero. Returns the
/// outward normal of the side that the line then starts on, or zero if it starts where it did.
COLLIDRA_INLINE dvec3 clip_to_box(line_range& line, const matrix3<double>& normals,
                                  const dvec3& half) {
  const dvec3 from = transposed_times(normals, line.origin),
              step = transposed_times(normals, line.direction);
  unsigned side = 0;
  const auto clip = [&](int axis) {
    const double before = line.min_t;
    line.clip_to_slab(from[axis], step[axis], half[axis]);
    side = maximum(side, unsigned{before < line.min_t} * static_cast<unsigned>(axis + 1));
  };
  clip(0);
  clip(1);
  clip(2);
  const dvec3 choices[] = {{0, 0, 0}, normals.x, normals.y, normals.z};
  const double steps[] = {0, step.x, step.y, step.z};
  return choices[side] * (2 * int{steps[side] < 0} - 1);
}

COLLIDRA_INLINE ray_entry enter_box(line_range line, const matrix3<double>& normals,
                                    const dvec3& half) {
  const dvec3 side = clip_to_box(line, normals, half);
  return {line.min_t <= line.max_t ? line.min_t : infinity<double>, side};
}

/// The first `t` from 0 on at which `out + drift * t` is no longer than `radius + growth * t`. Both
/// vectors are level. The discriminant is made of moments, so that it does not cancel near the tip.
inline double time_to_cone(const dvec3& out, const dvec3& drift, double radius, double growth) {
  const double excess = dot(out, out) - mul(radius, radius);
  if (excess <= 0) return 0;
  const dvec3 inward = drift * radius - out * growth;
  const double around = cross(out, drift).y;
  const double discriminant = dot(inward, inward) - mul(around, around);
  if (discriminant < 0) return infinity<double>;
  const double root = square_root(discriminant), closing = mul(radius, growth) - dot(out, drift);
  if (closing > 0) return excess / (root + closing);
  // Only a cone that widens faster than the ray drifts can still catch it.
  const double gain = mul(growth, abs(growth)) - dot(drift, drift);
  return gain > 0 ? (root - closing) / gain : infinity<double>;
}

/// The ray is first clipped to the cone's box, so that the roots do not cancel however far it came.
inline ray_entry enter_cone(line_range line, const matrix3<double>& axes, const dvec3& half) {
  const double start = line.min_t;
  ray_entry entry{0, clip_to_box(line, axes, half)};
  // The radius at a height y is `half.x - taper * (y + half.y)`.
  const double taper = half.x / (2 * half.y);
  const dvec3 step = transposed_times(axes, line.direction),
              from = transposed_times(axes, line.origin) + step * line.min_t;
  const dvec3 out{from.x, 0, from.z}, drift{step.x, 0, step.z};
  const double radius = half.x - mul(taper, from.y + half.y), growth = -mul(taper, step.y);
  const double wait = time_to_cone(out, drift, radius, growth);
  entry.t = line.min_t + wait;
  if (!(entry.t <= line.max_t)) return ray_misses;
  const dvec3 radial = out + drift * wait, lift{0, taper, 0};
  dvec3 side = normalized(radial) + lift;
  // At the tip rounding picks the side. The one that the ray came from faces it.
  if (dot(side, step) >= 0 && max_abs(radial) <= mul(max_abs(half), 0x1p-26))
    side = lift - normalized(drift);
  const bool is_on_rim = line.min_t > start && abs(dot(entry.normal, axes.y)) < 0.5;
  if (wait > 0 || (is_on_rim && dot(side, step) < 0)) entry.normal = times(axes, side);
  return entry;
}

/// A box, a cylinder or a cone that is rigid.
inline ray_entry enter_solid(const line_range& line, const convex& solid) {
  if (solid.kind == convex_kind::box) return enter_box(line, solid.axes, solid.half);
  return solid.kind == convex_kind::cone
             ? enter_cone(line, solid.axes, solid.half)
             : enter_cylinder(line, solid.axes.y * solid.half.y, solid.half.x);
}

COLLIDRA_INLINE bool has_plane_blocks(const convex& shape) {
  return shape.kind == convex_kind::hull && shape.is_rigid && !shape.hull->planes.empty();
}

/// The ray starts afresh on a ball around the hull, so that only the hull's size sets the noise.
COLLIDRA_LAZY ray_entry enter_planes(const line_range& line, const convex& shape) {
  const double start = enter_ball(line, mul(shape.hull->radius, 1 + 0x1p-10)).t;
  if (!(start <= line.max_t)) return ray_misses;
  const dvec3 from = transposed_times(shape.axes, line.at(start)),
              step = transposed_times(shape.axes, line.direction);
  const ray_entry entry = on_active_backend(
      [&](auto tag) { return clip_to_planes(tag, *shape.hull, from, step, line.max_t - start); });
  if (!is_finite(entry.t)) return ray_misses;
  return {minimum(start + entry.t, line.max_t), times(shape.axes, entry.normal)};
}

COLLIDRA_LAZY ray_entry enter_hull(line_range line, const convex& hull) {
  if (has_plane_blocks(hull)) return enter_planes(line, hull);
  clip_to_box(line, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
              hull.reach() * (1 + 0x1p-10) + dvec3{1, 1, 1} * mul(max_abs(hull.reach()), 0x1p-10));
  if (!(line.min_t <= line.max_t)) return ray_misses;
  convex centered = hull;
  centered.center = {0, 0, 0};
  const convex start = as_convex(capsule_shape{line.at(line.min_t), {0, 0, 0}, 0});
  advancing_search search;
  // A touch at the very end counts, whichever way it was rounded.
  const double limit = mul(line.max_t - line.min_t, 1 + relative_noise);
  if (!search.run({centered, start}, line.direction, limit)) return ray_misses;
  return {minimum(line.min_t + search.time, line.max_t), search.normal};
}

/// Any kind but a hull, whose axes are no rotation. An affine map keeps the times along a line.
inline ray_entry enter_stretched(const line_range& world, const convex& shape) {
  const double size = max_abs(abs(shape.axes.x) + abs(shape.axes.y) + abs(shape.axes.z));
  const dvec3 x = shape.axes.x / size, y = shape.axes.y / size, z = shape.axes.z / size;
  const matrix3<double> cofactors{cross(y, z), cross(z, x), cross(x, y)};
  const double divisor = mul(dot(x, cofactors.x), size);
  const line_range line{transposed_times(cofactors, world.origin) / divisor,
                        transposed_times(cofactors, world.direction) / divisor, world.min_t,
                        world.max_t};
  convex plain = shape;
  plain.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const ray_entry entry =
      shape.kind == convex_kind::ellipsoid
          ? enter_capsule(line, {0, shape.half.y - shape.half.x, 0}, shape.half.x)
          : enter_solid(line, plain);
  return {entry.t, shape.world_normal(entry.normal)};
}

/// The line is measured from the shape's centre.
COLLIDRA_LAZY COLLIDRA_NOINLINE ray_entry find_entry(const line_range& line, const convex& shape) {
  if (shape.kind == convex_kind::segment) return enter_capsule(line, shape.axes.y, shape.radius);
  if (shape.kind == convex_kind::hull) return enter_hull(line, shape);
  return shape.is_rigid ? enter_solid(line, shape) : enter_stretched(line, shape);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
