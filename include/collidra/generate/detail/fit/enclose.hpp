// From a search's answer to a shape in the host's scalar. Its position and rotation are rounded
// first, and its size is then measured on the host's own points and rounded up.
#pragma once

#include <cstddef>

#include "../../../geometry/detail/predicates/exact.hpp"
#include "../../../geometry/shapes.hpp"
#include "../../../solid/detail/mass/eigensystem.hpp"
#include "../../../solid/detail/mass/weigh.hpp"
#include "box.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Bounds the error of a distance, relative to the offset that it is measured on. An entry of a
/// rotation matrix is off by under 6 epsilons, a row of three by under 11, and the difference and
/// the dot product add 2. A distance to a segment loses less.
inline constexpr double fit_rounding = 16 * epsilon<double>;

/// A scaled length in the host's units, and not below it.
template <class T>
T host_length(double scaled_length, const fit_frame& frame) {
  if (scaled_length == 0) return 0;
  return rounded_up<T>(maximum(scaled_length / frame.scale, smallest_normal<double>));
}

template <class Vec>
result<capsule<vector_t<Vec>>> enclosing_capsule(const mesh_view<Vec>& input,
                                                 const fit_frame& frame, const dvec3& from,
                                                 const dvec3& to) {
  using scalar = scalar_t<Vec>;
  if (!is_in_range<scalar>(frame.to_input(from)) || !is_in_range<scalar>(frame.to_input(to))) {
    return does_not_fit<scalar>("position");
  }
  const dvec3 a = widen(convert<scalar>(frame.to_input(from)));
  const dvec3 b = widen(convert<scalar>(frame.to_input(to)));
  const dvec3 along = (b - a) * frame.scale;
  double most = 0;
  for (std::size_t number = 0; number < input.point_count(); ++number) {
    const dvec3 offset = (widen(from_host(input.point(number))) - a) * frame.scale;
    if (!is_finite(offset)) return does_not_fit<scalar>("size");
    most = maximum(most, distance_to_segment({0, 0, 0}, along, offset));
  }
  most += mul(most + length(along), fit_rounding);
  // Queries measure from the middle of the axis, which they round.
  if (a != b) most += mul(max_abs(a) * epsilon<double> * 2, frame.scale);
  const auto radius = host_length<scalar>(most, frame);
  if (!is_finite(radius)) return does_not_fit<scalar>("radius");
  return capsule<vector_t<Vec>>{to_host<Vec>(a), to_host<Vec>(b), radius};
}

/// The size of `point - center` on each axis, and not below it.
inline dvec3 offset_rounded_outward(const dvec3& point, const dvec3& center) {
  const exact_vec3 offset = exact_difference(point, center);
  dvec3 size{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [value, rest] = offset.axes[axis];
    size[axis] = mul(abs(value), rest == 0 ? 1 : 1 + epsilon<double>);
  }
  return size;
}

/// `points` are those of `input`, in `frame`.
template <class Vec>
result<box<vector_t<Vec>>> enclosing_box(const mesh_view<Vec>& input, const fit_frame& frame,
                                         fit_points points, const matrix3<double>& found) {
  using scalar = scalar_t<Vec>;
  const quat<double> wide = quaternion_of(found);
  const vec3<scalar> turn = convert<scalar>(dvec3{wide.x, wide.y, wide.z});
  const quat<scalar> rotation{turn.x, turn.y, turn.z, fp_barrier(static_cast<scalar>(wide.w))};
  const matrix3<double> axes = rotation_matrix(rotation);
  const bounds<double> extent = fitted_box::along(axes, points, 0).extent;
  const dvec3 middle = frame.to_input(times(axes, (extent.lo + extent.hi) * 0.5));
  if (!is_in_range<scalar>(middle)) return does_not_fit<scalar>("centre");
  const dvec3 center = widen(convert<scalar>(middle));

  // Without a turn nothing else is rounded, so a box along the axes gets exactly itself back.
  const bool is_turned = turn != vec3<scalar>{0, 0, 0};
  dvec3 half{0, 0, 0};
  for (std::size_t number = 0; number < input.point_count(); ++number) {
    const dvec3 point = widen(from_host(input.point(number)));
    const dvec3 offset = is_turned ? point - center : offset_rounded_outward(point, center);
    if (!is_finite(offset)) return does_not_fit<scalar>("size");
    half = max_each(half, abs(transposed_times(axes, offset * frame.scale)));
  }
  const double margin = is_turned ? mul(length(half), fit_rounding) : 0;
  vec3<scalar> size{};
  for (int axis = 0; axis < 3; ++axis) size[axis] = host_length<scalar>(half[axis] + margin, frame);
  if (!is_finite(size)) return does_not_fit<scalar>("size");
  return box<vector_t<Vec>>{to_host<Vec>(center), to_host<Vec>(size), rotation};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
